#include "cli/commands/size/verdict_report.h"

#include <fmt/format.h>

#include "cli/base/text.h"
#include "cli/commands/common/latency_data.h"
#include "cli/commands/size/phrases.h"

namespace dnscachesim::cli {
namespace {

std::string ground_text(const Json& data) {
  const std::string& size = text_at(data, "verdict.size");
  const std::string& ground = text_at(data, "verdict.ground");
  if (ground == "measured") return "";
  if (ground == "process_memory") {
    return fmt::format(size == "too_small" ? fmt::runtime(", and a process of {} has room for more")
                                           : fmt::runtime(" for a process of {}"),
                       show(value_at(data, "process_memory.limit_bytes"), Unit::kBytes));
  }
  if (ground == "untested") return ", as far as this input can tell";
  if (size == "about_right") return ", as far as so short an input can tell";
  return fmt::format("{} for {} (projected)", size == "too_large" ? ", even" : "",
                     horizon_text(data));
}

// To follow `on this input`.
std::string conditions_text(const Json& data) {
  std::vector<std::string> parts;
  if (const Json& variant = value_at(data, "recommendation.variant"); !variant.is_null())
    parts.push_back(variant.get<std::string>());
  if (const double traffic = number_at(data, "settings.traffic"); traffic != 1)
    parts.push_back(fmt::format("{:.3g} times its traffic", traffic));
  for (const std::string event : {"outage", "restart", "front"}) {
    if (!value_at(data, "settings." + event).is_null()) parts.push_back("the " + event);
  }
  return parts.empty() ? "" : fmt::format(", with {},", joined(parts, " and "));
}

std::string means_text(const Json& verdict) {
  const auto what_ifs = value_at(verdict, "what_ifs").get<std::vector<std::string>>();
  if (value_at(verdict, "as_simulated") == false)
    return "As simulated, which the lines below give only in part";
  if (what_ifs.empty()) return "With the lines below";
  return "With the lines below, which include your what-if for " + joined(what_ifs, " and ");
}

std::string change_text(const Json& data) {
  const Json& verdict = value_at(data, "verdict");
  const auto from_to = [&](std::string_view key, Unit unit) {
    const auto text = [&](const char* side) {
      const Json& value = value_at(value_at(verdict, side), key);
      return value.is_null() ? "no limit" : show(value, unit);
    };
    return text("today") == text("advised")
               ? "stays at " + text("today")
               : fmt::format("goes from {} to {}", text("today"), text("advised"));
  };
  return fmt::format(
      "{}, the memory to provide {}. On this input{} the hit rate {}, {}and the upstream load {}.",
      means_text(verdict), from_to("full_process_bytes", Unit::kBytes), conditions_text(data),
      from_to("hit_rate", Unit::kShare),
      takes_time(data)
          ? fmt::format("the mean latency {}, ", from_to("latency.mean", Unit::kSeconds))
          : "",
      from_to("upstream_queries_per_second", Unit::kPerSecond));
}

std::string no_change_text(const Json& data) {
  const Json& today = value_at(data, "verdict.today");
  const Json& bytes = value_at(today, "full_process_bytes");
  return fmt::format(
      "{}: on this input{} the hit rate is {}{}.",
      text_at(data, "verdict.size") == "about_right" ? "Change nothing" : "No setting helps",
      conditions_text(data), show(value_at(today, "hit_rate"), Unit::kShare),
      bytes.is_null() ? "" : ", and the memory to provide is " + show(bytes, Unit::kBytes));
}

// Where the settings that the lines name stand today.
std::vector<std::string> replaced_places(const Json& data) {
  std::vector<std::string> places;
  for (const Json& setting : value_at(data, "config.settings")) {
    const auto names_it = [&](const Json& line) {
      return line.get<std::string>().find(text_at(setting, "name")) != std::string::npos;
    };
    if (!value_at(setting, "line").is_null() &&
        std::ranges::any_of(value_at(data, "verdict.lines"), names_it))
      places.push_back(fmt::format("{}:{}", text_at(setting, "file"), count_at(setting, "line")));
  }
  return without_repeats(places);
}

}  // namespace

void add_verdict(Report& report) {
  const Json& data = report.data();
  const Json& verdict = value_at(data, "verdict");
  const bool has_change = !value_at(verdict, "lines").empty();
  report.add(Headline{fmt::format("Verdict: {}{}. {}", in_words(text_at(verdict, "size")),
                                  ground_text(data),
                                  has_change ? change_text(data) : no_change_text(data))});
  report.add(listing_of("Lines to change", value_at(verdict, "lines")));
  if (const std::vector<std::string> places = replaced_places(data); !places.empty())
    report.add(Note{fmt::format("Change them where they stand: {}.", joined(places, ", "))});
  report.add(provision_facts("Today", value_at(verdict, "today"), data));
  if (has_change)
    report.add(provision_facts("With the change", value_at(verdict, "advised"), data));
}

}  // namespace dnscachesim::cli
