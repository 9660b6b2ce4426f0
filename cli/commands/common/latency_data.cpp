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

std::string input_times_text(const Json& data) {
  const Json& times = value_at(data, "fetch_time");
  const std::string timed = fmt::format("Fetch times come from the input, which timed {} of {}",
                                        show(value_at(times, "lookups_with_wait"), Unit::kCount),
                                        counted(value_at(data, "input.lookups"), "lookup"));
  if (count_at(times, "fetches_seen") == 0)
    return timed + ". All were answered at once, so a miss takes no longer than a hit did.";
  return fmt::format(
      "{}. {} of them waited for a fetch; a miss that the real cache answered at once is assumed "
      "to take as long as the last fetch for its name or domain.",
      timed, show(value_at(times, "fetches_seen"), Unit::kCount));
}

}  // namespace

Json latency_data(const replay::Latency& latency) {
  Json data;
  data["mean"] = latency.mean;
  data["p50"] = latency.p50;
  data["p90"] = latency.p90;
  data["p99"] = latency.p99;
  return data;
}

Json waits_data(const replay::Waits& waits) {
  Json data = Json::array();
  for (const replay::Waits::Band& band : waits.bands()) {
    if (band.lookups == 0) continue;
    Json& item = data.emplace_back();
    item["seconds"] = band.micros / band.lookups / kMicrosPerSecond;
    item["lookups"] = std::llround(band.lookups);
  }
  return data;
}

replay::Waits read_waits(const Json& data) {
  replay::Waits waits;
  for (const Json& band : data) {
    const Json& seconds = value_at(band, "seconds");
    if (!seconds.is_number() || seconds.get<double>() <= 0 ||
        std::chrono::duration<double>(seconds.get<double>()) > 2 * replay::kClientPatience ||
        !value_at(band, "lookups").is_number_unsigned())
      throw std::runtime_error("a band of waits is wrong");
    waits.add(seconds.get<double>() * kMicrosPerSecond, number_at(band, "lookups"));
  }
  return waits;
}

Json fetch_time_data(const replay::FetchTime& setting, const replay::TimingCounts& timing) {
  Json data;
  data["source"] = source_of(setting, timing);
  if (!setting.is_learned) return data;
  data["lookups_with_wait"] = timing.waits;
  data["fetches_seen"] = timing.fetches;
  return data;
}

bool takes_time(const Json& data) {
  const Json& source = value_at(data, "fetch_time.source");
  return source == "input" || source == "fixed";
}

Note fetch_time_note(const Json& data) {
  const std::string& source = text_at(data, "fetch_time.source");
  if (source == "input") return {input_times_text(data)};
  if (source == "fixed") {
    if (!value_at(data, "variants").is_null()) return {"Fetch times are assumed, as given."};
    return {fmt::format("Each fetch is assumed to take {}.",
                        show(value_at(data, "settings.fetch_time"), Unit::kSeconds))};
  }
  if (source == "instant") return {kInstantFetchesText};
  return {
      "The input has no times between queries and responses, so fetches take no time: latency is "
      "0, and the hit rate may be some points too high. Record both, to a fraction of a "
      "millisecond, or set --fetch-time."};
}

std::string latency_text(const Json& latency, const Json& failed) {
  const bool has_failures = failed.is_number() && failed.get<double>() > 0;
  return fmt::format("a mean latency of {} (p90 {}{})",
                     show(value_at(latency, "mean"), Unit::kSeconds),
                     show(value_at(latency, "p90"), Unit::kSeconds),
                     has_failures ? "; " + counted(failed, "failed lookup") + " left out" : "");
}

}  // namespace dnscachesim::cli
