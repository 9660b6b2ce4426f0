#include "cli/commands/common/stats_flag.h"

#include <fmt/format.h>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/gap_causes.h"
#include "cli/commands/common/tier_data.h"

namespace dnscachesim::cli {
namespace {

constexpr double kMostGap = 0.02;

Json whole(std::optional<double> figure) {
  return figure && *figure < 0x1p63 ? Json(static_cast<uint64_t>(*figure)) : Json();
}

Json real_data(const Counters& counters) {
  Json data;
  data["lookups"] = whole(counters.lookups);
  data["hits"] = whole(counters.hits);
  data["hit_rate"] = counters.hit_rate();
  data["own_bytes"] = whole(counters.own_bytes);
  data["process_bytes"] = whole(counters.resident_bytes);
  data["span_seconds"] = counters.seconds;
  return data;
}

Json simulated_data(const Comparison& both) {
  Json memory;
  put_node_memory(memory, both.tier, both.resolver ? both.resolver->profile : nullptr,
                  both.model.nodes);
  Json data;
  data["lookups"] = both.simulated.lookups;
  data["hits"] = both.simulated.hits;
  data["hit_rate"] = both.simulated.rate();
  data["own_bytes"] = value_at(memory, "modelled_own_bytes");
  data["process_bytes"] = value_at(memory, "modelled_process_bytes");
  data["span_seconds"] = both.outcome.counted_seconds;
  return data;
}

Table comparison_table(const Json& stats) {
  Json rows;
  for (const char* side : {"real", "simulated"}) rows[capitalized(side)] = value_at(stats, side);
  std::vector<Field> fields{{"side", "Figures"}, "lookups", "hit_rate"};
  for (const Field& memory : {Field("own_bytes", "Cache, by its own count", Unit::kBytes),
                              Field("process_bytes", "Whole process", Unit::kBytes)}) {
    if (!value_at(stats, "real." + memory.key).is_null()) fields.push_back(memory);
  }
  return {fmt::format("Beside the counters of {} ({})", text_at(stats, "resolver"),
                      text_at(stats, "source")),
          rows, fields};
}

}  // namespace

void StatsFlag::declare(Options& options) {
  options.add("--stats", path_, types::input_path(),
              "The resolver's own counters, to set beside the prediction");
}

void StatsFlag::load(const ModelFlags& flags) {
  if (!path_) return;
  const Counters& counters = counters_.emplace(read_counters(*path_));
  const auto is_counted = [&](const replay::Profile* profile) {
    return profile != nullptr && profile->name == counters.resolver;
  };
  is_of_front_ = !is_counted(flags.profile()) && is_counted(flags.front().profile());
  resolver_ = is_of_front_ ? flags.front().resolver() : flags.resolver();
  if (resolver_ && !is_counted(resolver_->profile)) {
    throw UsageError(fmt::format("--stats: {} has the counters of {}, and {} is simulated", *path_,
                                 counters.resolver, resolver_->profile->name));
  }
}

void StatsFlag::compare(Report& report, const replay::Outcome& outcome,
                        const replay::Model& model) const {
  if (!counters_ || !path_) return;
  const replay::TierOutcome& tier = is_of_front_ ? outcome.tiers.front() : outcome.tiers.back();
  Comparison both{*counters_, tier.count, outcome, tier, is_of_front_ ? *model.front : model,
                  resolver_};
  if (counters_->books_stale_as_miss && !model.front)
    both.simulated.hits -= std::min(both.simulated.hits, outcome.stats.stale_hits);
  const bool is_far = both.simulated.lookups > 0 && std::abs(both.gap()) > kMostGap;
  const std::vector<std::string> causes =
      is_far ? likely_causes(both, report.data()) : std::vector<std::string>();

  Json stats;
  stats["file"] = *path_;
  stats["resolver"] = counters_->resolver;
  stats["source"] = counters_->source;
  stats["tier"] = is_of_front_ ? "front" : "back";
  stats["real"] = real_data(*counters_);
  stats["simulated"] = simulated_data(both);
  stats["hit_rate_gap"] = both.gap();
  stats["likely_causes"] = causes;
  report["stats"] = stats;
  report.add(comparison_table(stats));
  if (!is_far) return;
  report.warn({"stats_gap",
               fmt::format("the simulated hit rate, {}, is {:.1f} points {} the real {}. Likely "
                           "causes: {}",
                           show(both.simulated.rate(), Unit::kShare), 100 * std::abs(both.gap()),
                           both.gap() > 0 ? "above" : "below",
                           show(counters_->hit_rate(), Unit::kShare), joined(causes, "; "))});
}

}  // namespace dnscachesim::cli
