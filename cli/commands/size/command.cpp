#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/common/watch.h"
#include "cli/commands/size/report.h"
#include "cli/commands/size/watch_report.h"
#include "cli/system/interrupt.h"
#include "cli/system/progress.h"
#include "replay/studies/driver/parallel.h"
#include "replay/studies/sizing/provisioner.h"
#include "replay/studies/sizing/watch.h"

namespace dnscachesim::cli {
namespace {

enum class Swept : uint8_t { kBack, kFront };

void require_room(uint64_t process_bytes, const replay::Variant& variant) {
  const replay::Profile* profile = variant.profile;
  if (profile == nullptr || !profile->model.sizes)
    throw UsageError("--process-memory needs --config, or a --resolver whose memory is modelled");
  if (std::ranges::count(variant.policies, profile->policy) == 0)
    throw UsageError(fmt::format("--process-memory: {} evicts by {}, which --policy leaves out",
                                 profile->name, profile->policy));
  if (replay::usable_part_of(process_bytes) <= profile->idle_bytes) {
    throw UsageError(fmt::format(
        "--process-memory: {} takes {} when idle, and a tenth of the limit is kept spare",
        profile->name, show(profile->idle_bytes, Unit::kBytes)));
  }
}

class SizeCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "size",
        "Find how large a cache should be, and which policy does best",
        "Reads the input once, runs every capacity and policy over it, and recommends the smallest "
        "cache that comes within one point of an unlimited one, or that reaches a target. With "
        "--config it opens with a verdict on that file's sizes.",
        {{"Judge a resolver's configuration", "capture.pcap --config /etc/unbound/unbound.conf"},
         {"See what fits in a container", "capture.pcap --resolver coredns --process-memory 170Mi"},
         {"Get a curve and a recommendation", "capture.pcap"},
         {"Compare policies, and keep a report to look at",
          "capture.pcap --policy lru,sieve,s3fifo --export report.html"},
         {"Get the lines for Unbound's configuration",
          "capture.pcap --resolver unbound --target-hit-rate 90%"},
         {"Compare TTL floors, with today's traffic and with twice as much",
          "capture.pcap --vary min-ttl=0,30s,5m --vary traffic=1x,2x"},
         {"Watch a resolver's dnstap, and keep metrics for Prometheus",
          "--listen dnstap.sock --capacity 100k,1M --report-every 1m --export dns.prom"}}};
  }

  void declare(Options& options) override {
    std::vector<std::string> policies = policy_names();
    policies.emplace_back(replay::kBelady);
    input_.declare(options);
    watch_.declare(options);
    options.group("Sweep");
    options.list("--capacity", sweep_.capacities, types::count(1, cache::Capacity::kUnlimited - 1),
                 "Capacities in entries (default: chosen from the traffic)");
    options
        .list("--memory", sweep_.memories, types::bytes(1),
              "Capacities in bytes; with --resolver, the resolver's own size setting")
        ->excludes("--capacity");
    options.list("--policy", sweep_.policies, types::choice(policies),
                 "Eviction policies (default: lru)");
    options.add("--layout", sweep_.layout, types::choice(layout_names()),
                "The layout whose memory is counted (default: packed)");
    options.add(
        "--target-hit-rate", target_, types::share(),
        "Recommend the smallest cache that reaches this (default: one point under the ceiling)");
    options.add("--sample", sample_, types::share(),
                "Simulate only this share of the keys, and estimate the error; 100% keeps every "
                "point of a long input exact");
    options.add("--process-memory", process_bytes_, types::bytes(1),
                "Find the largest cache of the resolver whose whole process fits in this");
    options.add("--horizon", horizon_, types::duration(),
                "Project a need that is still growing to this much traffic (default: 1d)");
    options.repeated("--vary", vary_, types::text("SETTING=A,B,..."),
                     "Compare values of a what-if flag, of nodes, routing or resolver, or of a "
                     "setting of the resolver");
    CLI::Option* sweep =
        options.add("--sweep", swept_, types::enumeration<Swept>({"back", "front"}),
                    "The tier to size (default: back, unless the front is given several sizes)");
    options.add("--chart", charted_, types::enumeration<Charted>({"hit-rate", "latency"}),
                "What the first chart sets against memory (default: hit-rate)");
    options.add("--jobs", jobs_, types::jobs(), "Runs at a time (default: one for each core)");
    stats_.declare(options);
    model_.declare(options, true);
    sweep->needs("--front");
  }

  std::vector<Format> formats() const override { return formats_with_metrics(); }

  void run(Session& session) override {
    Plan plan = make_plan(session);
    if (watch_.begin(session, plan.options.traffic)) return watch(session, plan);
    stats_.load(plan.flags.front());
    const replay::SizingResult result = size_with_progress(plan.options);
    describe_run(session.report(), plan, result);
    report_sizing(session.report(), plan, result, model_, stats_, charted_);
    if (plan.options.process_bytes && !result.variants.front().provisions.largest && !stop_flag()) {
      session.report().warn(
          {"nothing_fits",
           "not even the least sizes fit in --process-memory, so the advice exceeds it"});
    }
  }

 private:
  void watch(Session& session, Plan plan) {
    require_watchable(plan.options);
    for (const char* flag : {"--process-memory", "--horizon", "--stats"}) {
      if (session.options().given(flag))
        throw UsageError(fmt::format("{} is for a recorded input, not for a watch", flag));
    }
    Progress progress("Watching", "lookups");
    plan.options.reading_progress = [&](uint64_t done, auto /*share*/) { progress.update(done); };
    const auto report_of = [&](const replay::SizingResult& result) {
      Report report = session.report();
      describe_run(report, plan, result);
      report_watched_sizes(report, plan, result, model_, charted_);
      return report;
    };
    session.report() = report_of(replay::watch_sizes(
        plan.options, [&](const auto& so_far) { watch_.publish(session, report_of(so_far)); }));
  }

  void describe_run(Report& report, const Plan& plan, const replay::SizingResult& result) const {
    Json& settings = report["settings"];
    settings["capacities"] = sweep_.capacities;
    settings["memory_limits"] = sweep_.memories;
    settings["policies"] = plan.options.variants.front().policies;
    settings["layout"] = plan.options.variants.front().layout->name;
    settings["target_hit_rate"] = target_;
    settings["sample"] = sample_;
    settings["process_memory"] = process_bytes_;
    settings["horizon"] = horizon_;
    settings["vary"] = vary_.empty() ? Json() : Json(joined(vary_, " "));
    settings["sweep"] = plan.options.sweeps_front ? "front" : "back";
    report_input(result.traffic, report);
    report.warn_all(result.warnings);
  }

  Plan make_plan(Session& session) {
    if (sample_ == 0) throw UsageError("--sample: a share of 0 holds nothing");
    const bool has_front_sizes = model_.front().sizes().size() > 1;
    if (swept_ == Swept::kBack && has_front_sizes)
      throw UsageError("while the back is swept, the front takes one size");
    const bool sweeps_front = swept_ == Swept::kFront || has_front_sizes;
    model_.load_config(session, config_sizes(sweeps_front));

    Plan plan = plan_for(variants_of(model_, session.options(), vary_), sweep_, sweeps_front);
    replay::SizingOptions& options = plan.options;
    const replay::Variant& first = options.variants.front();
    // A real resolver has no choice of policy.
    if (sweep_.policies.empty() && first.profile == nullptr && !sweeps_front)
      options.rival_policy = "ttl-aware";
    if (!sweeps_front) options.today = configuration_to_judge(plan.flags.front(), first);
    if (process_bytes_) require_room(*process_bytes_, first);
    options.process_bytes = process_bytes_;
    options.target = target_;
    options.sample = sample_;
    options.may_draft = !session.options().given("--sample");
    options.horizon = horizon_;
    options.jobs = jobs_;
    options.history_limit = model_.history_limit();
    options.traffic = input_.resolve(session);
    return plan;
  }

  ConfigSizes config_sizes(bool sweeps_front) const {
    if (sweep_.capacities.empty() && sweep_.memories.empty())
      return sweeps_front ? ConfigSizes::kAll : ConfigSizes::kToJudge;
    return sweeps_front ? ConfigSizes::kBesideFlag : ConfigSizes::kNone;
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
  StatsFlag stats_;
  SweepFlags sweep_;
  std::optional<double> target_;
  double sample_ = 1;
  std::optional<uint64_t> process_bytes_;
  uint32_t horizon_ = replay::kDefaultHorizon;
  std::vector<std::string> vary_;
  std::optional<Swept> swept_;
  Charted charted_ = Charted::kHitRate;
  unsigned jobs_ = replay::default_jobs();
};

}  // namespace

std::unique_ptr<Command> make_size_command() {
  return std::make_unique<SizeCommand>();
}

}  // namespace dnscachesim::cli
