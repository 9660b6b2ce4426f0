// The JSON of what `size` advises.
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"
#include "cli/commands/size/data.h"
#include "replay/studies/sizing/provisioner.h"

namespace dnscachesim::cli {
namespace {

using replay::Provision;
using replay::SizePoint;

double saved_per_second(uint64_t before, uint64_t after, uint32_t seconds) {
  return (static_cast<double>(before) - static_cast<double>(after)) / seconds;
}

Json gains_data(const replay::Outcome& before, const replay::Outcome& after) {
  Json data;
  data["hit_rate_gained"] = after.stats.all.rate() - before.stats.all.rate();
  data["upstream_queries_avoided_per_second"] = saved_per_second(
      before.stats.upstream_queries, after.stats.upstream_queries, before.counted_seconds);
  return data;
}

class AdviceData {
 public:
  AdviceData(const Plan& plan, const replay::VariantResult& swept)
      : options_(plan.options),
        profile_(options_.variants.front().profile),
        swept_(swept),
        provisions_(swept.provisions),
        point_(plan, 0),
        curve_(swept.advised_curve(options_, profile_)) {}

  Json recommendation() const {
    if (curve_ == nullptr || !curve_->recommended) return {};
    const std::optional<Provision>& configured = provisions_.recommended;
    const SizePoint& least = swept_.split ? *swept_.split : *curve_->recommended;
    const SizePoint& chosen = configured && provisions_.is_held_back ? configured->point : least;
    Json data = with_pools(chosen);
    data["policy"] = curve_->policy;
    if (!swept_.label.empty()) data["variant"] = swept_.label;
    data["goal"] = swept_.goal;
    data["target_out_of_reach"] = swept_.target_is_out_of_reach;
    if (configured) {
      data["configuration"] = replay::configuration_lines(*profile_, configured->model);
      data["configured"] = provision(*configured);
    }
    data["timeline"] = timeline_data(chosen.outcome);
    return data;
  }

  Json growth() const {
    const replay::Growth& growth = swept_.growth;
    if (growth.needs.empty() || curve_ == nullptr || !curve_->recommended) return {};
    const cache::Capacity least = curve_->recommended->capacity;
    const char* key = least.unit == cache::Capacity::Unit::kEntries ? "capacity" : "memory_limit";
    Json data;
    data["settled"] = growth.is_settled;
    data["in_second_half"] = growth.in_second_half;
    for (const replay::Growth::Need& need : growth.needs)
      data["needs"].push_back({{"second", need.second}, {key, replay::to_three_digits(need.size)}});
    if (!growth.by_horizon) return data;
    data["low"][key] = replay::round_count(least.times(growth.by_horizon->low).limit);
    data["high"][key] = replay::round_count(least.times(growth.by_horizon->high).limit);
    if (const auto& range = provisions_.by_horizon) {
      data["low"].update(projected(range->first));
      data["high"].update(projected(range->second));
    }
    return data;
  }

  Json process_memory() const {
    if (!options_.process_bytes || !provisions_.recommended) return {};
    Json data;
    data["limit_bytes"] = options_.process_bytes;
    data["usable_bytes"] = replay::usable_part_of(*options_.process_bytes);
    data["idle_process_bytes"] = profile_->idle_bytes;
    data["reaches_goal"] = provisions_.largest && !provisions_.is_held_back;
    Json& largest = data["largest"];
    if (!provisions_.largest) return data;
    largest = provision(*provisions_.largest);
    largest["configuration"] = replay::configuration_lines(*profile_, provisions_.largest->model);
    return data;
  }

  Json verdict() const {
    constexpr std::array kSizes{"too_small", "about_right", "too_large"};
    constexpr std::array kGrounds{"measured", "projected", "process_memory", "untested"};
    if (!provisions_.verdict || !provisions_.today) return {};
    const auto& [size, ground, advised] = *provisions_.verdict;
    const Provision& today = *provisions_.today;
    Json data;
    data["size"] = kSizes[static_cast<size_t>(size)];
    data["ground"] = kGrounds[static_cast<size_t>(ground)];
    data.update(gains_data(today.point.outcome, advised.point.outcome));
    data["mean_latency_saved"] =
        today.point.outcome.stats.latency().mean - advised.point.outcome.stats.latency().mean;
    data["lines"] = replay::lines_to_change(*profile_, today.model, advised.model);
    data["what_ifs"] = Json::array();
    for (const replay::RuleDifference& rule : replay::differing_rules(today.model, advised.model))
      data["what_ifs"].push_back(rule.name);
    data["as_simulated"] = replay::rules_beyond_settings(*profile_, advised.model).empty();
    data["today"] = provision(today);
    data["advised"] = provision(advised);
    return data;
  }

  Json tier_advice() const {
    if (!swept_.tier_trial) return {};
    const replay::TierTrial& trial = *swept_.tier_trial;
    const replay::Outcome& before = trial.before.outcome;
    const auto gains = [&](const replay::Outcome& after) {
      Json data = gains_data(before, after);
      data["back_lookups_avoided_per_second"] =
          saved_per_second(before.tiers.back().count.lookups, after.tiers.back().count.lookups,
                           before.counted_seconds);
      return data;
    };
    Json data;
    data["deserves"] = trial.deserving_tier();
    data["extra_bytes"] = trial.extra_bytes;
    data["from"] = point_(trial.before);
    data["to"]["front"] = gains(trial.with_larger_front.outcome);
    data["to"]["back"] = gains(trial.with_larger_back.outcome);
    return data;
  }

  Json policy_advice() const {
    const std::optional<SizePoint>& recommended = swept_.curves.front().recommended;
    if (!recommended || !swept_.rival) return {};
    Json data;
    data["policy"] = options_.rival_policy;
    data["memory_limit"] = swept_.rival->capacity.limit;
    data["reached_hit_rate"] = swept_.rival->hit_rate();
    data["memory_share"] =
        replay::share_of(options_.swept_tier(*swept_.rival).peak_allocated_bytes(),
                         options_.swept_tier(*recommended).peak_allocated_bytes());
    return data;
  }

 private:
  Json with_pools(const SizePoint& point) const {
    Json data = point_(point);
    if (Json pools = pools_data(options_.swept_tier(point)); !pools.is_null())
      data["pools"] = std::move(pools);
    return data;
  }

  // As the resolver spells them.
  Json sizes(const replay::Model& model) const {
    const replay::Dialect& dialect = profile_->dialect;
    Json data = Json::object();
    for (const auto& [setting, values] : replay::sizes_of(*profile_, model))
      data[dialect.name_of(*setting)] = dialect.value_of(*setting, values);
    return data;
  }

  Json provision(const Provision& provision) const {
    Json data = with_pools(provision.point);
    data["sizes"] = sizes(provision.model);
    data["full_process_bytes"] = provision.full_bytes;
    return data;
  }

  Json projected(const replay::ProjectedProvision& provision) const {
    Json data;
    data["sizes"] = sizes(provision.model);
    data["full_process_bytes"] = provision.full_bytes;
    return data;
  }

  const replay::SizingOptions& options_;
  const replay::Profile* profile_;  // null only if there are no provisions
  const replay::VariantResult& swept_;
  const replay::Provisions& provisions_;
  PointData point_;
  const replay::Curve* curve_;
};

}  // namespace

void put_advice_data(Report& report, const Plan& plan, const replay::VariantResult& swept) {
  const AdviceData advice(plan, swept);
  const auto put = [&](std::string_view key, Json data) {
    if (!data.is_null()) report[key] = std::move(data);
  };
  report["recommendation"] = advice.recommendation();
  put("growth", advice.growth());
  put("process_memory", advice.process_memory());
  put("verdict", advice.verdict());
  put("tier_advice", advice.tier_advice());
  put("policy_advice", advice.policy_advice());
}

}  // namespace dnscachesim::cli
