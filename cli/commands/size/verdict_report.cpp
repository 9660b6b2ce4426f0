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
  if (size == "about_right") return ", as far as so short an input can tell";
  return fmt::format("{} for {} (projected)", size == "too_large" ? ", even" : "",
                     horizon_text(data));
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
      "With the lines below, the memory to provide {}. On this input the hit rate {}, {}and the "
      "upstream load {}.",
      from_to("full_process_bytes", Unit::kBytes), from_to("hit_rate", Unit::kShare),
      takes_time(data)
          ? fmt::format("the mean latency {}, ", from_to("latency.mean", Unit::kSeconds))
          : "",
      from_to("upstream_queries_per_second", Unit::kPerSecond));
}

std::string no_change_text(const Json& data) {
  const Json& today = value_at(data, "verdict.today");
  const Json& bytes = value_at(today, "full_process_bytes");
  return fmt::format(
      "Change nothing: the hit rate is {}{}.", show(value_at(today, "hit_rate"), Unit::kShare),
      bytes.is_null() ? "" : ", and the memory to provide is " + show(bytes, Unit::kBytes));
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
  report.add(provision_facts("Today", value_at(verdict, "today"), data));
  if (has_change)
    report.add(provision_facts("With the change", value_at(verdict, "advised"), data));
}

}  // namespace dnscachesim::cli
