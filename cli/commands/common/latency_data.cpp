#include "cli/commands/common/latency_data.h"

#include <fmt/format.h>

#include <cmath>

namespace dnscachesim::cli {
namespace {

constexpr double kMicrosPerSecond = 1e6;

std::string_view source_of(const replay::FetchTime& setting, const replay::TimingCounts& timing) {
  if (setting.takes_time(timing)) return setting.is_learned ? "input" : "fixed";
  return setting.is_learned ? "none_in_input" : "instant";
}

std::string input_times_text(const Value& data) {
  const Value& times = data.at("fetch_time");
  const std::string timed = fmt::format("Fetch times come from the input, which timed {} of {}",
                                        show(times.at("lookups_with_wait"), Unit::kCount),
                                        counted(data.at("input.lookups"), "lookup"));
  if (times.at("fetches_seen").count() == 0)
    return timed + ". All were answered at once, so a miss takes no longer than a hit did.";
  return fmt::format(
      "{}. {} of them waited for a fetch; a miss that the real cache answered at once is assumed "
      "to take as long as the last fetch for its name or domain.",
      timed, show(times.at("fetches_seen"), Unit::kCount));
}

}  // namespace

Value latency_data(const replay::Latency& latency) {
  Value data;
  data["mean"] = latency.mean;
  data["p50"] = latency.p50;
  data["p90"] = latency.p90;
  data["p99"] = latency.p99;
  return data;
}

Value waits_data(const replay::Waits& waits) {
  Value data = Value::list();
  for (const replay::Waits::Band& band : waits.bands()) {
    if (band.lookups == 0) continue;
    Value& item = data.append();
    item["seconds"] = band.micros / band.lookups / kMicrosPerSecond;
    item["lookups"] = std::llround(band.lookups);
  }
  return data;
}

replay::Waits read_waits(const Value& data) {
  replay::Waits waits;
  for (const auto& [none, band] : data.members()) {
    const Value& seconds = band.at("seconds");
    if (!seconds.is_number() || seconds.number() <= 0 ||
        std::chrono::duration<double>(seconds.number()) > 2 * replay::kClientPatience ||
        band.at("lookups").kind() != Value::Kind::kCount)
      throw std::runtime_error("a band of waits is wrong");
    waits.add(seconds.number() * kMicrosPerSecond, band.at("lookups").number());
  }
  return waits;
}

Value fetch_time_data(const replay::FetchTime& setting, const replay::TimingCounts& timing) {
  Value data;
  data["source"] = source_of(setting, timing);
  if (!setting.is_learned) return data;
  data["lookups_with_wait"] = timing.waits;
  data["fetches_seen"] = timing.fetches;
  return data;
}

bool takes_time(const Value& data) {
  const Value& source = data.at("fetch_time.source");
  return source == Value("input") || source == Value("fixed");
}

Note fetch_time_note(const Value& data) {
  const std::string& source = data.at("fetch_time.source").text();
  if (source == "input") return {input_times_text(data)};
  if (source == "fixed") {
    if (!data.at("variants").is_null()) return {"Fetch times are assumed, as given."};
    return {fmt::format("Each fetch is assumed to take {}.",
                        show(data.at("settings.fetch_time"), Unit::kSeconds))};
  }
  if (source == "instant") return {kInstantFetchesText};
  return {
      "The input has no times between queries and responses, so fetches take no time: latency is "
      "0, and the hit rate may be some points too high. Record both, to a fraction of a "
      "millisecond, or set --fetch-time."};
}

std::string latency_text(const Value& latency, const Value& failed) {
  const bool has_failures = failed.is_number() && failed.number() > 0;
  return fmt::format("a mean latency of {} (p90 {}{})", show(latency.at("mean"), Unit::kSeconds),
                     show(latency.at("p90"), Unit::kSeconds),
                     has_failures ? "; " + counted(failed, "failed lookup") + " left out" : "");
}

}  // namespace dnscachesim::cli
