#include "cli/commands/commands.h"
#include "cli/commands/compare/report.h"
#include "cli/commands/compare/trackers.h"
#include "cli/report/json.h"

namespace dnscachesim::cli {
namespace {

class CompareCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "compare",
        "Compare two saved results, and fail if a metric got worse",
        "Takes two JSON results of replay, layouts or size on the same traffic, from two builds "
        "or two settings. Exact metrics are compared exactly. Timings are compared by a rank "
        "test of their samples, so noise is not called a change.",
        {{"Fail with exit code 3 if entries grew by more than 1%",
          "base.json new.json --fail-above bytes_per_entry=1%"},
         {"Write a comment for a pull request, and figures for Bencher",
          "base.json new.json --export comment.md --export bencher:metrics.json"}}};
  }

  void declare(Options& options) override {
    options.add("BASE", base_path_, types::input_path(), "The earlier result, as JSON").required();
    options.add("NEW", new_path_, types::input_path(), "The result to judge, as JSON").required();
    options.repeated("--fail-above", gates_, Type<Gate>{{"METRIC=N%"}, Gate::parse},
                     "Exit with code 3 if the metric is worse by more than N% of the base's value. "
                     "METRIC is a JSON key, or the end of a path such as packed.lookup_ns");
  }

  std::vector<Format> formats() const override {
    std::vector<Format> all = standard_formats();
    for (Format& format : tracker_formats()) all.push_back(std::move(format));
    return all;
  }

  void run(Session& session) override {
    const Value base = read_result(base_path_);
    const Value latest = read_result(new_path_);
    check_comparable(base, base_path_, latest, new_path_);

    Report& report = session.report();
    Value& settings = report["settings"];
    settings["base"] = base_path_;
    settings["new"] = new_path_;
    for (const Gate& gate : gates_) settings["fail_above"][gate.metric] = gate.limit;
    if (!report_comparison(base, latest, gates_, report)) {
      session.set_exit_code(ExitCode::kRegression);
    }
  }

 private:
  std::string base_path_;
  std::string new_path_;
  std::vector<Gate> gates_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() {
  return std::make_unique<CompareCommand>();
}

}  // namespace dnscachesim::cli
