#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/size/report.h"
#include "cli/system/progress.h"
#include "replay/studies/driver/parallel.h"

namespace dnscachesim::cli {
namespace {

// From `SETTING=A,B,...`. `typed` has the options that were given beside it.
std::vector<replay::Variant> variants_of(const ModelFlags& base, const Options& typed,
                                         std::string_view text) try {
  ModelFlags flags = base;
  Options what_ifs;
  flags.declare_what_ifs(what_ifs);
  std::vector<std::string> settings;
  for (const Option& option : what_ifs.all()) settings.push_back(option.name.substr(2));

  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw UsageError(fmt::format("'{}' is not SETTING=A,B,...", text));
  std::string name(text.substr(0, equals));
  std::ranges::replace(name, '_', '-');
  const std::string setting =
      parse_choice(name.starts_with("--") ? name.substr(2) : name, settings);
  if (typed.given("--" + setting))
    throw UsageError(fmt::format("it sets --{}, which is given too", setting));

  std::vector<replay::Variant> variants;
  for (const std::string& value : without_repeats(split_list(text.substr(equals + 1)))) {
    ModelFlags varied = base;
    Options options;
    varied.declare_what_ifs(options);
    options.set("--" + setting, value);
    variants.push_back({fmt::format("{}={}", setting, value), varied.model()});
  }
  return variants;
} catch (const UsageError& error) {
  throw UsageError(fmt::format("--vary: {}", error.what()));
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
         {"Compare TTL floors", "capture.pcap --vary min-ttl=0,30s,5m"}}};
  }

  void declare(Options& options) override {
    std::vector<std::string> policies = policy_names();
    policies.emplace_back(replay::kBelady);
    input_.declare(options);
    options.group("Sweep");
    options
        .list("--capacity", capacities_, types::count(1, cache::Capacity::kUnlimited - 1),
              "Capacities in entries (default: chosen from the traffic)")
        .excludes("--memory");
    options.list("--memory", memories_, types::bytes(1),
                 "Capacities in bytes; with --resolver, the resolver's own size setting");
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
                "Compare values of one of the what-if flags");
    options.add("--chart", charted_, types::enumeration<Charted>({"hit-rate", "latency"}),
                "What the first chart sets against memory (default: hit-rate)");
    options.add("--jobs", jobs_, types::jobs(), "Runs at a time (default: one for each core)");
    model_.declare(options);
  }

  std::vector<Format> formats() const override { return formats_with_image(); }

  void run(Session& session) override {
    const replay::SizingOptions options = sizing_options(session);
    const replay::SizingResult result = size_with_progress(options);

    Report& report = session.report();
    Value& settings = report["settings"];
    settings["capacities"] = capacities_;
    settings["memory_limits"] = memories_;
    settings["policies"] = options.policies;
    settings["layout"] = options.layout->name;
    settings["target_hit_rate"] = target_;
    settings["sample"] = sample_;
    settings["vary"] = vary_;
    report_input(result.traffic, report);
    report.warn_all(result.warnings);
    report_sizing(report, options, result, model_, charted_);
  }

 private:
  replay::SizingOptions sizing_options(Session& session) const {
    if (sample_ == 0) throw UsageError("--sample: a share of 0 holds nothing");
    const auto& resolver = model_.resolver();
    const bool is_sized_in_bytes = resolver && !resolver->profile->memory_setting.empty();
    const bool sweeps_bytes = !memories_.empty() || (capacities_.empty() && is_sized_in_bytes);
    replay::SizingOptions options;
    options.variants.front().model = model_.model();
    if (vary_) options.variants = variants_of(model_, session.options(), *vary_);
    options.layout = &model_.layout_or_default(layout_);
    options.policies = without_repeats(policies_);
    if (policies_.empty()) options.policies.push_back(model_.default_policy());
    if (sweeps_bytes) options.unit = model_.memory_unit();
    options.limits = without_repeats(sweeps_bytes ? memories_ : capacities_);
    options.target = target_;
    options.sample = sample_;
    options.jobs = jobs_;
    options.history_limit = model_.history_limit();
    options.traffic = input_.resolve(session);
    return options;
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
  ModelFlags model_;
  std::vector<uint64_t> capacities_;
  std::vector<uint64_t> memories_;
  std::vector<std::string> policies_;
  std::optional<std::string> layout_;
  std::optional<double> target_;
  double sample_ = 1;
  std::optional<std::string> vary_;
  Charted charted_ = Charted::kHitRate;
  unsigned jobs_ = replay::default_jobs();
};

}  // namespace

std::unique_ptr<Command> make_size_command() {
  return std::make_unique<SizeCommand>();
}

}  // namespace dnscachesim::cli
