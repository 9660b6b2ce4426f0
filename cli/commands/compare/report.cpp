#include "cli/commands/compare/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kRowsOnFirstScreen = 16;
/// What a reader looks for first, whether or not it moved.
constexpr std::string_view kKeyMetrics[] = {"hit_rate",           "allocated_bytes",
                                            "bytes_per_entry",    "recommendation.capacity",
                                            "inserts_per_second", "lookup_ns"};

/// In the order of `Judgement`.
constexpr std::string_view kVerdictNames[] = {
    "same",         "better",     "worse", "changed", "no_clear_difference", "too_few_samples",
    "only_in_base", "only_in_new"};
/// In the order of `Better`.
constexpr std::string_view kBetterNames[] = {"neither", "lower", "higher"};

struct Row {
  Difference difference;
  Judgement verdict = Judgement::kSame;
  bool gated = false;
  bool undecided = false;
  const Gate* breached = nullptr;

  std::string name() const {
    const std::string& subject = difference.subject;
    return subject.empty() ? difference.label : subject + ": " + difference.label;
  }
  std::string verdict_name() const { return std::string(kVerdictNames[size_t(verdict)]); }
  bool moved() const {
    return verdict == Judgement::kBetter || verdict == Judgement::kWorse ||
           verdict == Judgement::kChanged;
  }
  /// Lower claims a place on the first screen sooner. None stays off it.
  std::optional<int> precedence() const {
    if (breached != nullptr) return 0;
    if (gated) return moved() ? 1 : 2;
    if (difference.is_main && std::ranges::count(kKeyMetrics, difference.metric->key) != 0) {
      return moved() ? 3 : 5;
    }
    if (!moved()) return std::nullopt;
    return difference.is_main && verdict != Judgement::kChanged ? 4 : 6;
  }
};

Warning undecided(const Gate& gate, const Difference& difference) {
  return {
      "gate_undecided",
      fmt::format("{} passes, but noise leaves room for a change past its limit; {}", gate.metric,
                  difference.is_paired
                      ? "give more --rounds, or use a quieter machine"
                      : "compare --run measures both builds in turn, and is far sharper")};
}

// A gate must not pass because the plugin that it guards has no figures.
void check_plugins(const Json& latest, bool has_gates, Report& report) {
  for (const Json& failure : value_at(latest, "failed_plugins")) {
    const std::string message = "in the new result, " + show(value_at(failure, "error"));
    if (has_gates) throw std::runtime_error(message);
    report.warn({"plugin_failed", message});
  }
}

void apply_gate(const Gate& gate, std::vector<Row>& rows, Report& report) {
  size_t checked = 0;
  for (Row& row : rows) {
    if (!gate.covers(row.difference) || row.verdict == Judgement::kOnlyInNew) continue;
    if (row.verdict == Judgement::kOnlyInBase) {
      report.warn({"gate_incomplete",
                   fmt::format("the new result lacks some of the base's {} figures, so those went "
                               "unchecked; run both with the same layouts, policies and capacities",
                               gate.metric)});
      continue;
    }
    if (row.verdict == Judgement::kTooFewSamples) {
      report.warn(
          {"too_few_samples", fmt::format("{} has too few samples to tell a change from "
                                          "noise, so its limit alone decides; leave it room",
                                          gate.metric)});
    }
    if (row.difference.is_undecided_at(gate.limit)) {
      row.undecided = true;
      report.warn(undecided(gate, row.difference));
    }
    ++checked;
    row.gated = true;
    if (row.difference.is_worse_by_more_than(gate.limit)) row.breached = &gate;
  }
  if (checked == 0) {
    throw std::runtime_error(fmt::format(
        "--fail-above {}: the two results share no such figure; --format csv lists their paths",
        gate.metric));
  }
}

Json data_of(const Row& row) {
  const Difference& difference = row.difference;
  Json item;
  item["metric"] = difference.path;
  item["unit"] = unit_name(difference.metric->unit);
  item["better"] = kBetterNames[size_t(difference.metric->better)];
  item["exact"] = difference.metric->accuracy == Accuracy::kExact;
  item["base"] = difference.base.value;
  item["new"] = difference.latest.value;
  item["change"] = difference.change();
  item["verdict"] = row.verdict_name();
  item["regression"] = row.breached != nullptr;
  if (difference.metric->accuracy == Accuracy::kSampled) {
    item["p_value"] = difference.p_value();
    const std::optional<replay::Estimate> interval = difference.estimate();
    item["change_low"] = interval ? Json(interval->low) : Json();
    item["change_high"] = interval ? Json(interval->high) : Json();
    item["base_samples"] = difference.base.samples;
    item["new_samples"] = difference.latest.samples;
  }
  return item;
}

std::string change_text(const Difference& difference) {
  if (difference.change() == 0) return "0%";
  if (std::isinf(difference.change())) return "from 0";
  std::string text = show(difference.change(), Unit::kChange);
  const auto& [before, after] = std::pair(difference.base.value, difference.latest.value);
  if (difference.metric->unit != Unit::kShare || !before || !after) return text;
  return fmt::format("{} ({})", text, show(*after - *before, Unit::kPoints));
}

std::string verdict_text(const Row& row) {
  std::string text = in_words(row.verdict_name());
  if (row.breached != nullptr) text = "FAILS " + show_brief(row.breached->limit, Unit::kShare);
  if (const auto interval = row.difference.estimate()) {
    text += fmt::format(" ({} to {})", show(interval->low, Unit::kChange),
                        show(interval->high, Unit::kChange));
  }
  return text;
}

Table empty_table(std::string title) {
  return {std::move(title),
          {},
          {"metric",
           {"base", "", Unit::kCount},
           {"new", "", Unit::kCount},
           {"change", "Change", Unit::kChange},
           "verdict"}};
}

void add_tables(const std::vector<Row>& rows, Report& report) {
  std::vector<const Row*> leading;
  for (const Row& row : rows) {
    if (row.precedence()) leading.push_back(&row);
  }
  std::ranges::stable_sort(leading, {}, &Row::precedence);
  leading.resize(std::min(leading.size(), kRowsOnFirstScreen));

  Table first = empty_table("");
  Table others = empty_table("Other metrics");
  for (const Row& row : rows) {
    const Difference& difference = row.difference;
    Table& table = std::ranges::count(leading, &row) != 0 ? first : others;
    table.rows.push_back({{row.name(), show(difference.base.value, difference.metric->unit),
                           show(difference.latest.value, difference.metric->unit),
                           change_text(difference), verdict_text(row)},
                          row.breached != nullptr});
  }
  report.add(std::move(first));
  if (!others.rows.empty()) {
    report.add(
        Note{fmt::format("{} more are in the other formats, and in the table with --details.",
                         others.rows.size())},
        Shown::kInBrief);
  }
  report.add(std::move(others), Shown::kInDetail);
}

std::string tally(const std::vector<Row>& rows) {
  std::vector<std::string> parts;
  for (const Judgement verdict : {Judgement::kWorse, Judgement::kBetter}) {
    const auto count = std::ranges::count(rows, verdict, &Row::verdict);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, kVerdictNames[size_t(verdict)]));
  }
  if (parts.empty())
    return fmt::format("None of {} metrics is clearly better or worse.", rows.size());
  return fmt::format("{} metrics compared: {}.", rows.size(), joined(parts, ", "));
}

std::string headline(const std::vector<Row>& rows, bool has_gates) {
  std::vector<const Row*> failed;
  for (const Row& row : rows) {
    if (row.breached != nullptr) failed.push_back(&row);
  }
  if (std::ranges::any_of(rows, &Row::undecided) && failed.empty()) {
    return "No regression is certain, but noise may hide one. " + tally(rows);
  }
  if (failed.empty()) return (has_gates ? "No regression: every limit holds. " : "") + tally(rows);
  const Row& worst =
      *std::ranges::max(failed, {}, [](const Row* row) { return row->difference.worsening(); });
  return fmt::format("Regression: {} moved {}, past its limit of {}{}.", worst.difference.path,
                     change_text(worst.difference), show_brief(worst.breached->limit, Unit::kShare),
                     failed.size() > 1 ? fmt::format(" (the worst of {})", failed.size()) : "");
}

Json changed_settings(const Json& base, const Json& latest) {
  Json changes = Json::object();
  for (const Json* side : {&base, &latest}) {
    for (const auto& [key, value] : value_at(*side, "settings").items()) {
      const std::string path = "settings." + key;
      if (value_at(base, path) == value_at(latest, path)) continue;
      changes[key]["base"] = value_at(base, path);
      changes[key]["new"] = value_at(latest, path);
    }
  }
  return changes;
}

Note settings_note(const Json& changes) {
  std::vector<std::string> parts;
  for (const auto& [key, change] : changes.items()) {
    const auto side = [unit = unit_of("settings." + key)](const Json& value) {
      return value.is_null() ? "unset" : show(value, unit);
    };
    parts.push_back(fmt::format("{} from {} to {}", in_words(key), side(value_at(change, "base")),
                                side(value_at(change, "new"))));
  }
  return {fmt::format("Settings that changed: {}.", joined(parts, "; "))};
}

}  // namespace

bool report_comparison(const Pairing& pairing, const std::vector<Gate>& gates, Report& report) {
  const auto& [base, latest, differences, rounds] = pairing;
  check_plugins(latest, !gates.empty(), report);
  std::vector<Row> rows;
  for (const Difference& difference : differences) {
    rows.push_back({difference, difference.verdict()});
  }
  for (const Gate& gate : gates) apply_gate(gate, rows, report);
  const auto regressions = std::ranges::count_if(rows, [](const Row& row) { return row.breached; });

  Json& comparison = report["comparison"];
  comparison["command"] = value_at(base, "command");
  comparison["digest"] = value_at(base, "input.digest");
  comparison["base_version"] = value_at(base, "version");
  comparison["new_version"] = value_at(latest, "version");
  comparison["regressions"] = regressions;
  comparison["rounds"] = rounds;
  const Json changes = changed_settings(base, latest);
  comparison["changed_settings"] = changes;
  Json& items = report["metrics"] = Json::array();
  for (const Row& row : rows) items.push_back(data_of(row));

  report.add(Headline{headline(rows, !gates.empty())});
  if (!changes.empty()) report.add(settings_note(changes));
  if (rounds) {
    report.add(
        Note{fmt::format("The builds took turns for {} rounds. Intervals are at 99%.", *rounds)});
  }
  add_tables(rows, report);
  report.set_csv(Table("", items,
                       {"metric", "unit", "base", "new", "change", "p_value", "verdict",
                        "regression", "change_low", "change_high"}));
  return regressions == 0;
}

}  // namespace dnscachesim::cli
