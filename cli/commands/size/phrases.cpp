#include "cli/commands/size/phrases.h"

#include "cli/commands/common/latency_data.h"

namespace dnscachesim::cli {

bool sweeps_front(const Json& data) {
  return value_at(data, "settings.sweep") == "front";
}

const char* goal_rate(const Json& data) {
  return sweeps_front(data) ? "front_hit_rate" : "hit_rate";
}

const char* upstream_rate(const Json& data) {
  const auto recurses = [](const Json& ceiling) {
    return value_at(ceiling, "upstream_queries") != value_at(ceiling, "upstream_fetches");
  };
  return value_at(data, "settings.recursion") == true ||
                 std::ranges::any_of(value_at(data, "variants"), recurses)
             ? "upstream_queries_per_second"
             : "upstream_fetches_per_second";
}

std::string name_of(const Json& curve) {
  const Json& variant = value_at(curve, "variant");
  return text_at(curve, "policy") + (variant.is_null() ? "" : ", " + variant.get<std::string>());
}

std::string horizon_text(const Json& data) {
  return show(value_at(data, "settings.horizon"), Unit::kSeconds) + " of such traffic";
}

Listing listing_of(std::string title, const Json& lines) {
  Listing listing{std::move(title), {}};
  for (const Json& line : lines) listing.lines.push_back(line.get<std::string>());
  return listing;
}

Facts provision_facts(std::string title, const Json& provision, const Json& data) {
  Facts facts(std::move(title), provision, {{"full_process_bytes", "Memory to provide"}});
  for (const auto& [name, value] : value_at(provision, "sizes").items())
    facts.rows.push_back({name, value});
  facts.add(provision, goal_rate(data));
  if (takes_time(data)) facts.add(provision, "latency.mean");
  return facts.add(provision, {"upstream_queries_per_second", "Upstream queries"});
}

}  // namespace dnscachesim::cli
