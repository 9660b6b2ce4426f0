#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/common/model_flags.h"
#include "cli/commands/layouts/report.h"
#include "cli/system/interrupt.h"
#include "cli/system/progress.h"

namespace dnscachesim::cli {
namespace {

constexpr uint64_t kDefaultEntries = 250'000;
constexpr uint64_t kFewEntries = 20'000;
constexpr std::string_view kNoLayout = "none";

// Five samples a side let `compare` find a difference. Large runs take fewer, to stay short.
uint32_t default_repeats(uint64_t entries) {
  return entries <= 500'000 ? 5 : 3;
}

// The file's stem, with no dot to split a metric's path, and with a number if that is taken.
std::string plugin_name(const std::string& path, const std::vector<replay::Contender>& others) {
  std::string stem = std::filesystem::path(path).stem();
  std::ranges::replace(stem, '.', '-');
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(layout_names(), name) != 0 ||
           std::ranges::count(others, name, &replay::Contender::name) != 0;
  };
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{}-{}", stem, number);
  return name;
}

class LayoutsCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "layouts",
        "Measure the memory and speed of each way to store an entry",
        "Fills each layout with the same answers: the standard mix, or the distinct answers "
        "of a capture. Reports bytes per entry, allocations, inserts per second and lookup "
        "time, with the change at each step. Every filling has a fresh process, and the "
        "layouts take turns. A plugin is your own cache, measured beside them.",
        {{"Compare all layouts on the standard mix", "--entries 100k"},
         {"Project each step's saving on your own answers", "capture.pcap --fleet-entries 250G"},
         {"Measure your own cache beside ours", "--layout packed --plugin my_cache.so"},
         {"Save one layout's figures for compare", "--layout packed --export new.json"}}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.group("Measurement");
    std::vector<std::string> choices = layout_names();
    choices.emplace_back(kNoLayout);
    options.list("--layout", layouts_, types::choice(choices),
                 "Layouts to measure, in this order (default: all)");
    options.repeated("--plugin", plugins_, types::input_path(),
                     "Also measure and check the cache in this shared library, which defines the "
                     "functions of <dnscachesim/plugin.h>");
    options
        .add("--plugin-timeout", study_.plugin_timeout_seconds, types::duration(),
             "How long one call may take before a plugin counts as hung (default: 10s)")
        ->needs("--plugin");
    options.add("--entries", entries_, types::count(1),
                "Entries of the standard mix (default: 250k), or the most to take from the input");
    options.add("--seed", study_.seed, types::count(),
                "Seed of the standard mix and of the order of lookups (default: 1)");
    options.add("--policy", study_.policy, types::choice(policy_names()),
                "The policy whose bookkeeping is counted (default: lru)");
    options.add("--repeats", repeats_, types::count(1, 1000),
                "Times to fill and time each layout (default: 5, or 3 above 500k entries)");
    options.add("--lookups", study_.lookups, types::count(1, 100'000'000),
                "Lookups to time in each repeat (default: 50k)");
    options.add("--fleet-entries", fleet_entries_, types::count(1),
                "Project each step's saving over this many entries");
  }

  void run(Session& session) override {
    if (!input_.has_input()) session.options().refuse_group("Input", "needs an INPUT");
    if (study_.plugin_timeout_seconds == 0) throw UsageError("--plugin-timeout must be above 0");
    choose_contenders();
    if (!input_.has_input() && entries_) require_room(*entries_);
    Report& report = session.report();
    const std::unique_ptr<replay::AnswerSet> answers =
        input_.has_input() ? read_answers(session)
                           : replay::standard_mix(entries_.value_or(kDefaultEntries), study_.seed);
    study_.repeats = repeats_.value_or(default_repeats(answers->size()));
    record_settings(report["settings"]);
    const replay::LayoutStudy study = measure(*answers);
    describe_answers(*answers, report);
    record_layouts(study.figures, fleet_entries_, report);
    record_failures(study.failures, report);
    for (const Json& failure : value_at(report.data(), "failed_plugins")) {
      print_failure(text_at(failure, "error").c_str());
      session.set_exit_code(ExitCode::kFailed);
    }
    if (!stop_flag()) record_resolvers(modelled_footprints(*answers), report);
    present_layouts(report);
  }

 private:
  void choose_contenders() {
    layouts_ = layouts_.empty() ? layout_names() : without_repeats(layouts_);
    std::erase(layouts_, kNoLayout);
    plugins_ = without_repeats(plugins_);
    std::vector<replay::Contender>& all = study_.contenders;
    for (const std::string& layout : layouts_) all.push_back({layout});
    for (const std::string& path : plugins_) all.push_back({plugin_name(path, all), path});
    if (all.empty()) throw UsageError("--layout none needs --plugin");
  }

  // A plugin is taken to need what `packed` does.
  void require_room(uint64_t entries) const {
    if (entries <= kDefaultEntries) return;
    for (const replay::Contender& contender : study_.contenders) {
      const uint64_t most = replay::most_entries_that_fit(
          cache::layout_named(contender.is_plugin() ? "packed" : contender.name));
      if (entries <= most) continue;
      throw UsageError(
          fmt::format("--entries: {} has room for about {} entries on this machine, and it would "
                      "be filled with "
                      "{}; to project a saving, give --fleet-entries",
                      contender.name, show_brief(static_cast<double>(most), Unit::kCount),
                      show_brief(static_cast<double>(entries), Unit::kCount)));
    }
  }

  std::unique_ptr<replay::AnswerSet> read_answers(Session& session) const {
    auto answers = std::make_unique<replay::DistinctAnswers>(entries_.value_or(UINT64_MAX));
    const replay::TrafficOptions traffic = input_.resolve(session);
    const replay::TrafficSummary summary =
        read_traffic(traffic, "Reading", [&](replay::LookupBatch batch) { answers->add(batch); });
    summary.require_lookups();
    if (answers->size() == 0) {
      throw std::runtime_error(
          (traffic.is_live() ? traffic.interface + traffic.socket.path : traffic.inputs[0]) +
          ": no response may be cached, so there is nothing to store");
    }
    report_input(summary, session.report());
    return answers;
  }

  void describe_answers(replay::AnswerSet& answers, Report& report) const {
    Json& input = report["input"];
    input["workload"] = input_.has_input() ? "distinct answers" : "standard mix";
    input["entries"] = answers.size();
    // It takes a pass over all of the answers, and nothing compares a partial result.
    input["digest"] = stop_flag() ? Json() : Json(fmt::format("{:016x}", answers.digest()));
    if (answers.size() >= kFewEntries) return;
    report.warn({"few_entries",
                 fmt::format("with only {}, resident bytes are swollen by part-used pages "
                             "and lookups never leave the processor's cache; allocated bytes hold",
                             counted(answers.size(), "entry", "entries"))});
  }

  void record_settings(Json& settings) const {
    settings["layouts"] = layouts_;
    if (!plugins_.empty()) settings["plugins"] = plugins_;
    settings["policy"] = study_.policy;
    settings["entries"] = entries_;
    settings["seed"] = study_.seed;
    settings["repeats"] = study_.repeats;
    settings["lookups"] = study_.lookups;
    settings["fleet_entries"] = fleet_entries_;
  }

  replay::LayoutStudy measure(replay::AnswerSet& answers) const {
    Progress progress("Measuring", "inserts");
    replay::StudySettings study = study_;
    const auto fillings = static_cast<double>(study.repeats * study.contenders.size());
    study.stop = &stop_flag();
    study.on_progress = [&](uint64_t done) {
      progress.update(done * answers.size(), static_cast<double>(done) / fillings);
    };
    return study_layouts(answers, study);
  }

  InputFlags input_;
  std::vector<std::string> layouts_;
  std::vector<std::string> plugins_;
  replay::StudySettings study_;
  std::optional<uint64_t> entries_;
  std::optional<uint32_t> repeats_;
  std::optional<uint64_t> fleet_entries_;
};

}  // namespace

std::unique_ptr<Command> make_layouts_command() {
  return std::make_unique<LayoutsCommand>();
}

}  // namespace dnscachesim::cli
