#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/common/watch.h"
#include "cli/commands/size/report.h"
#include "cli/commands/size/variants.h"
#include "cli/commands/size/watch_report.h"
#include "cli/system/progress.h"
#include "replay/studies/driver/parallel.h"
#include "replay/studies/sizing/watch.h"

namespace dnscachesim::cli {
namespace {

using cache::Capacity;

enum class Swept : uint8_t { kBack, kFront };

// What the flags say of one tier.
struct TierChoice {
  std::vector<Capacity> sizes;
  std::vector<std::string> policies;
  const replay::Profile* profile;
};

// A size that a setting gives is one to sweep, like those of the flags.
void take_set_sizes(std::vector<replay::Variant>& variants, std::vector<Capacity>& sizes) {
  if (!variants.front().model.size) return;
  if (!sizes.empty())
    throw UsageError("a setting gives the size, and so does --capacity or --memory");
  for (replay::Variant& variant : variants) {
    const Capacity size = std::exchange(variant.model.size, std::nullopt).value_or(Capacity());
    if (sizes.empty() || size.limit != sizes.front().limit) sizes.push_back(size);
  }
  if (sizes.size() > 1) variants = {{"", variants.front().model}};
}

void fix_back_and_free_front(const TierChoice& back, replay::Model& model) {
  if (back.sizes.size() > 1 || back.policies.size() > 1 || back.policies.front() == replay::kBelady)
    throw UsageError("while the front is swept, the back takes one size and one real policy");
  model.size = back.sizes.empty() ? Capacity() : back.sizes.front();
  model.policy = cache::policy_named(back.policies.front()).name;
  replay::Model front = *model.front;
  front.size.reset();
  front.policy = {};
  model.front = std::make_shared<replay::Model>(std::move(front));
}

class SizeCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "size",
        "Find how large a cache should be, and which policy does best",
        "Reads the input once, runs every capacity and policy over it, and recommends the smallest "
        "cache that comes within one point of an unlimited one, or that reaches a target.",
        {{"Get a curve and a recommendation", "capture.pcap"},
         {"Compare policies, and keep a report to look at",
          "capture.pcap --policy lru,sieve,s3fifo --export report.html"},
         {"Get the lines for Unbound's configuration",
          "capture.pcap --resolver unbound --target-hit-rate 90%"},
         {"Compare TTL floors", "capture.pcap --vary min-ttl=0,30s,5m"},
         {"Watch a resolver's dnstap, and keep metrics for Prometheus",
          "--listen dnstap.sock --capacity 100k,1M --report-every 1m --export dns.prom"}}};
  }

  void declare(Options& options) override {
    std::vector<std::string> policies = policy_names();
    policies.emplace_back(replay::kBelady);
    input_.declare(options);
    watch_.declare(options);
    options.group("Sweep");
    options.list("--capacity", capacities_, types::count(1, cache::Capacity::kUnlimited - 1),
                 "Capacities in entries (default: chosen from the traffic)");
    options
        .list("--memory", memories_, types::bytes(1),
              "Capacities in bytes; with --resolver, the resolver's own size setting")
        ->excludes("--capacity");
    options.list("--policy", policies_, types::choice(policies),
                 "Eviction policies (default: lru)");
    options.add("--layout", layout_, types::choice(layout_names()),
                "The layout whose memory is counted (default: packed)");
    options.add(
        "--target-hit-rate", target_, types::share(),
        "Recommend the smallest cache that reaches this (default: one point under the ceiling)");
    options.add("--sample", sample_, types::share(),
                "Simulate only this share of the keys, and estimate the error (default: 100%)");
    options.add("--vary", vary_, types::text("SETTING=A,B,..."),
                "Compare values of a what-if flag, or of a setting of the resolver");
    CLI::Option* sweep =
        options.add("--sweep", swept_, types::enumeration<Swept>({"back", "front"}),
                    "The tier to size (default: back, unless the front is given several sizes)");
    options.add("--chart", charted_, types::enumeration<Charted>({"hit-rate", "latency"}),
                "What the first chart sets against memory (default: hit-rate)");
    options.add("--jobs", jobs_, types::jobs(), "Runs at a time (default: one for each core)");
    model_.declare(options, true);
    sweep->needs("--front");
  }

  std::vector<Format> formats() const override { return formats_with_metrics(); }

  void run(Session& session) override {
    model_.load_config(session, ConfigSizes::kNone);
    replay::SizingOptions options = sizing_options(session);
    if (watch_.begin(session, options.traffic)) return watch(session, options);
    const replay::SizingResult result = size_with_progress(options);
    describe_run(session.report(), options, result);
    report_sizing(session.report(), options, result, model_, charted_);
  }

 private:
  void watch(Session& session, replay::SizingOptions options) {
    require_watchable(options);
    Progress progress("Watching", "lookups");
    options.reading_progress = [&](uint64_t done, auto /*share*/) { progress.update(done); };
    const auto report_of = [&](const replay::SizingResult& result) {
      Report report = session.report();
      describe_run(report, options, result);
      report_watched_sizes(report, options, result, model_, charted_);
      return report;
    };
    session.report() = report_of(replay::watch_sizes(
        options, [&](const auto& so_far) { watch_.publish(session, report_of(so_far)); }));
  }

  void describe_run(Report& report, const replay::SizingOptions& options,
                    const replay::SizingResult& result) const {
    Json& settings = report["settings"];
    settings["capacities"] = capacities_;
    settings["memory_limits"] = memories_;
    settings["policies"] = options.policies;
    settings["layout"] = options.layout->name;
    settings["target_hit_rate"] = target_;
    settings["sample"] = sample_;
    settings["vary"] = vary_;
    settings["sweep"] = options.sweeps_front ? "front" : "back";
    report_input(result.traffic, report);
    report.warn_all(result.warnings);
  }

  replay::SizingOptions sizing_options(Session& session) const {
    if (sample_ == 0) throw UsageError("--sample: a share of 0 holds nothing");
    replay::SizingOptions options;
    options.variants.front().model = model_.model();
    if (vary_) options.variants = variants_of(model_, session.options(), *vary_);
    const TierChoice swept = choose_tier(options);
    const bool is_sized_in_bytes =
        swept.profile != nullptr && !swept.profile->memory_setting.empty();
    if (is_sized_in_bytes) options.unit = memory_unit_of(swept.profile);
    for (const Capacity size : swept.sizes) {
      options.unit = size.unit;
      if (!size.is_unlimited()) options.limits.push_back(size.limit);
    }
    options.policies = swept.policies;
    if (swept.profile != nullptr) options.own_policy = swept.profile->policy;
    // A real resolver has no choice of policy.
    if (policies_.empty() && swept.profile == nullptr && !options.sweeps_front)
      options.rival_policy = "ttl-aware";
    options.layout = &model_.layout_or_default(layout_);
    options.target = target_;
    options.sample = sample_;
    options.jobs = jobs_;
    options.history_limit = model_.history_limit();
    options.traffic = input_.resolve(session);
    return options;
  }

  // Leaves the models with no size for the tier that is swept.
  TierChoice choose_tier(replay::SizingOptions& options) const {
    TierChoice back{{}, without_repeats(policies_), model_.profile()};
    for (const uint64_t entries : without_repeats(capacities_))
      back.sizes.push_back({.limit = entries});
    for (const uint64_t bytes : without_repeats(memories_))
      back.sizes.push_back({memory_unit_of(back.profile), bytes});
    if (policies_.empty()) back.policies.push_back(model_.default_policy());
    take_set_sizes(options.variants, back.sizes);

    const FrontFlags& flags = model_.front();
    const TierChoice front{flags.sizes(), {flags.policy()}, flags.profile()};
    if (swept_ == Swept::kBack && front.sizes.size() > 1)
      throw UsageError("while the back is swept, the front takes one size");
    options.sweeps_front = swept_ == Swept::kFront || front.sizes.size() > 1;
    if (!options.sweeps_front) return back;
    for (replay::Variant& variant : options.variants) fix_back_and_free_front(back, variant.model);
    return front;
  }

  static replay::SizingResult size_with_progress(replay::SizingOptions options) {
    std::optional<Progress> progress(std::in_place, "Reading", "lookups");
    bool is_sweeping = false;
    options.reading_progress = [&](uint64_t done, std::optional<double> share) {
      progress->update(done, share);
    };
    options.sweep_progress = [&](uint64_t done, std::optional<double> share) {
      if (!std::exchange(is_sweeping, true)) progress.emplace("Simulating", "caches");
      progress->update(done, share);
    };
    return replay::size_cache(options);
  }

  InputFlags input_;
  Watch watch_;
  ModelFlags model_;
  std::vector<uint64_t> capacities_;
  std::vector<uint64_t> memories_;
  std::vector<std::string> policies_;
  std::optional<std::string> layout_;
  std::optional<double> target_;
  double sample_ = 1;
  std::optional<std::string> vary_;
  std::optional<Swept> swept_;
  Charted charted_ = Charted::kHitRate;
  unsigned jobs_ = replay::default_jobs();
};

}  // namespace

std::unique_ptr<Command> make_size_command() {
  return std::make_unique<SizeCommand>();
}

}  // namespace dnscachesim::cli
