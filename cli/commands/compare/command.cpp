#include <CLI/CLI.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/compare/report.h"
#include "cli/commands/compare/rounds.h"
#include "cli/commands/compare/trackers.h"
#include "cli/report/saved_result.h"

namespace dnscachesim::cli {
namespace {

constexpr uint32_t kMostRounds = 320;

class CompareCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "compare",
        "Compare two results or two builds, and fail if a metric got worse",
        "Takes two JSON results of replay, layouts or size on the same traffic, from two builds "
        "or two settings. Exact metrics are compared exactly. A timing fails a gate only if all of "
        "its interval is past the limit. With --run it measures two builds in turn, which makes "
        "that interval far narrower.",
        {{"Fail with exit code 3 if entries grew by more than 1%",
          "base.json new.json --fail-above bytes_per_entry=1%"},
         {"Time two builds, and fail if lookups became 10% slower",
          "--run old/dnscachesim new/dnscachesim --fail-above lookup_ns=10% -- --layout packed"},
         {"Write a comment for a pull request, and figures for Bencher",
          "base.json new.json --export comment.md --export bencher:metrics.json"}}};
  }

  void declare(Options& options) override {
    options.add("BASE", base_path_, types::input_path(), "The earlier result, as JSON, or build")
        ->required();
    options.add("NEW", new_path_, types::input_path(), "The result or build to judge")->required();
    CLI::Option* arguments =
        options.repeated("ARGUMENT", arguments_, types::text("ARGUMENT"),
                         "After --, what both builds' layouts command is given");
    options.repeated("--fail-above", gates_, Type<Gate>{{"METRIC=N%"}, Gate::parse},
                     "Exit with code 3 if the metric is worse by more than N% of the base's value. "
                     "METRIC is a JSON key, or the end of a path such as packed.lookup_ns");
    options.flag("--run", runs_,
                 "BASE and NEW are two dnscachesim programs, or two plugins (.so): measure them "
                 "with layouts, in turn and in fresh processes");
    arguments->needs("--run");
    options
        .add("--rounds", most_rounds_, types::count(replay::kFewestPairs, kMostRounds),
             "The most times to measure each build; it ends sooner once every gate is decided "
             "(default: 80)")
        ->needs("--run");
  }

  std::vector<Format> formats() const override {
    std::vector<Format> all = standard_formats();
    for (Format& format : tracker_formats()) all.push_back(std::move(format));
    return all;
  }

  void run(Session& session) override {
    Report& report = session.report();
    Json& settings = report["settings"];
    settings["base"] = base_path_;
    settings["new"] = new_path_;
    for (const Gate& gate : gates_) settings["fail_above"][gate.metric] = gate.limit;
    if (runs_) {
      settings["arguments"] = arguments_;
      settings["rounds"] = most_rounds_;
    }
    const std::optional<Pairing> pairing = runs_ ? measure() : read();
    if (pairing && !report_comparison(*pairing, gates_, report)) {
      session.set_exit_code(ExitCode::kRegression);
    }
  }

 private:
  Pairing read() const {
    Json base = read_result(base_path_);
    return pair_results(std::move(base), base_path_, read_result(new_path_), new_path_);
  }

  std::optional<Pairing> measure() const {
    const Build base(base_path_, arguments_);
    const Build latest(new_path_, arguments_);
    if (base.is_plugin() != latest.is_plugin()) {
      throw UsageError("--run takes two programs or two plugins, not one of each");
    }
    return measure_in_turn(base, latest, gates_, most_rounds_);
  }

  std::string base_path_;
  std::string new_path_;
  std::vector<Gate> gates_;
  bool runs_ = false;
  uint32_t most_rounds_ = 80;
  std::vector<std::string> arguments_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() {
  return std::make_unique<CompareCommand>();
}

}  // namespace dnscachesim::cli
