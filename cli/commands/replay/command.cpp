#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/common/watch.h"
#include "cli/commands/replay/report.h"
#include "cli/system/progress.h"

namespace dnscachesim::cli {
namespace {

// Whichever flag or setting gave it. Null if there is no limit.
Json size_data(cache::Capacity size) {
  Json data;
  if (!size.is_unlimited())
    data[size.unit == cache::Capacity::Unit::kEntries ? "capacity" : "memory_limit"] = size.limit;
  return data;
}

// Only a watch reports before it has counted any.
void report_no_lookups(Report& report, const ModelFlags& flags) {
  flags.put_settings(report);
  for (const char* count : {"lookups", "hits", "misses", "upstream_queries"})
    report["cache"][count] = 0;
  report["cache"]["hit_rate"] = nullptr;
  report.add(Headline{kNoLookupsText});
}

class ReplayCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "replay",
        "Replay traffic through a cache, and report hits and memory",
        "Each response to a client is one lookup in a real cache of the chosen capacity, policy "
        "and layout. The report gives the hit rate, why the misses happened, and the memory that "
        "the cache ends up holding.",
        {{"Replay a capture through a cache of 500,000 entries", "capture.pcap --capacity 500k"},
         {"Project what the compact layout saves across a fleet",
          "capture.pcap --against baseline --fleet-entries 250G"},
         {"See what prefetching would do for Unbound",
          "capture.dnstap --resolver unbound --prefetch 10%"},
         {"Put dnsdist in front, and lose upstream for a minute",
          "capture.pcap --resolver unbound --front dnsdist --front-capacity 100k --outage "
          "30s+1m"}}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    watch_.declare(options);
    options.group("Cache");
    options.add("--capacity", capacity_, types::count(1),
                "Entries that the cache holds (default: unlimited)");
    options
        .add("--memory", memory_, types::bytes(1),
             "Bytes that the cache may allocate; with --resolver, the resolver's own size setting")
        ->excludes("--capacity");
    options.add("--policy", policy_, types::choice(policy_names()),
                "Eviction policy (default: lru)");
    options.add("--layout", layout_, types::choice(layout_names()),
                "How entries lie in memory (default: packed)");
    options.flag("--verify", verify_,
                 "Write the response for every hit, and fail if it differs from what was stored");
    options.add("--against", against_, types::choice(layout_names()),
                "Also replay in this layout, and report the bytes saved");
    options.add("--fleet-entries", fleet_entries_, types::count(1),
                "Project memory and savings over so many entries");
    stats_.declare(options);
    model_.declare(options);
  }

  std::vector<Format> formats() const override { return formats_with_metrics(); }

  void run(Session& session) override {
    model_.load_config(session,
                       capacity_ || memory_ ? ConfigSizes::kBesideFlag : ConfigSizes::kAll);
    stats_.load(model_);
    replay::ReplayOptions options{.model = model_.model(),
                                  .cache = {&model_.layout_or_default(layout_),
                                            cache::policy_named(policy()).make, capacity()},
                                  .against = against_ ? &cache::layout_named(*against_) : nullptr,
                                  .reference = model_.reference_model(),
                                  .verify = verify_,
                                  .breaks_down = session.wants_details(),
                                  .history_limit = model_.history_limit()};
    if (options.model.size && (capacity_ || memory_))
      throw UsageError(
          fmt::format("--set gives the size, and so does {}", memory_ ? "--memory" : "--capacity"));
    require_heaps(options.model, 1, {options.cache.layout, options.against});
    options.traffic = input_.resolve(session);
    const bool is_watch = watch_.begin(session, options.traffic);
    Progress progress(is_watch ? "Watching" : "Replaying", "lookups");
    options.progress = [&](uint64_t done, std::optional<double> share) {
      progress.update(done, share);
    };
    fill(session.report(), options, is_watch ? watch(session, options) : replay::replay(options));
  }

 private:
  replay::ReplayResult watch(Session& session, const replay::ReplayOptions& options) {
    if (options.model.disruptions.any())
      throw UsageError("--outage and --restart are for a recorded input, not for a watch");
    return replay::watch_replay(options, [&](const replay::ReplayResult& so_far) {
      Report report = session.report();
      fill(report, options, so_far);
      watch_.publish(session, report);
    });
  }

  void fill(Report& report, const replay::ReplayOptions& options,
            const replay::ReplayResult& result) const {
    Json& settings = report["settings"];
    settings["capacity"] = capacity_;
    settings["memory"] = memory_;
    settings["policy"] = policy();
    settings["layout"] = options.cache.layout->name;
    settings["verify"] = verify_;
    settings["against"] = against_;
    settings["fleet_entries"] = fleet_entries_;
    report_input(result.traffic, report);
    report.warn_all(result.warnings);
    report["size"] = size_data(options.model.size.value_or(options.cache.capacity));
    if (result.outcome.stats.all.lookups == 0) {
      report_no_lookups(report, model_);
    } else {
      report_replay(report, options, result, model_, stats_, fleet_entries_);
    }
  }

  std::string policy() const { return policy_.value_or(model_.default_policy()); }

  cache::Capacity capacity() const {
    if (memory_)
      return {memory_unit_of(model_.profile()), std::min(*memory_, cache::Capacity::kUnlimited)};
    return {.limit = std::min(capacity_.value_or(cache::Capacity::kUnlimited),
                              cache::Capacity::kUnlimited)};
  }

  InputFlags input_;
  Watch watch_;
  ModelFlags model_;
  StatsFlag stats_;
  std::optional<uint64_t> capacity_;
  std::optional<uint64_t> memory_;
  std::optional<std::string> policy_;
  std::optional<std::string> layout_;
  std::optional<std::string> against_;
  std::optional<uint64_t> fleet_entries_;
  bool verify_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay_command() {
  return std::make_unique<ReplayCommand>();
}

}  // namespace dnscachesim::cli
