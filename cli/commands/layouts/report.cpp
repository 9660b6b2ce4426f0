#include "cli/commands/layouts/report.h"

#include <fmt/format.h>

#include "cli/base/text.h"
#include "cli/options/parse.h"

namespace dnscachesim::cli {
namespace {

// Only these can be taken apart.
Json without_plugins(const Json& rows) {
  Json own = Json::array();
  for (const Json& row : rows) {
    if (value_at(row, "plugin").is_null()) own.push_back(row);
  }
  return own;
}

std::string layouts_sentence(const Json& rows, const Report& report) {
  const Json& first = rows.front();
  const Json& last = rows.back();
  std::string text = fmt::format("{} holds {} of payload in {} an entry", text_at(last, "name"),
                                 show(value_at(last, "payload_bytes_per_entry"), Unit::kEntryBytes),
                                 show(value_at(last, "bytes_per_entry"), Unit::kEntryBytes));
  if (&first == &last) return text + ".";
  text += fmt::format(", against {} in {}.",
                      show(value_at(first, "bytes_per_entry"), Unit::kEntryBytes),
                      text_at(first, "name"));
  if (const Json& saved = value_at(last, "fleet_bytes"); !saved.is_null()) {
    text +=
        fmt::format(" Projected over {} entries, that is {} {}.",
                    show_brief(number_at(report.data(), "settings.fleet_entries"), Unit::kCount),
                    show(std::abs(saved.get<double>()), Unit::kDecimalBytes),
                    saved.get<double>() < 0 ? "more" : "less");
  }
  return text;
}

std::string plugin_sentence(const Json& row) {
  const Json& allocated = value_at(row, "bytes_per_entry");
  return fmt::format(
      "Plugin {} takes {} an entry{}, and its answers are right.", text_at(row, "name"),
      show(allocated.is_null() ? value_at(row, "resident_bytes_per_entry") : allocated,
           Unit::kEntryBytes),
      allocated.is_null() ? " in resident memory" : "");
}

std::string headline(const Json& own, const Report& report) {
  std::vector<std::string> sentences;
  if (!own.empty()) sentences.push_back(layouts_sentence(own, report));
  for (const Json& row : value_at(report.data(), "layouts")) {
    if (!value_at(row, "plugin").is_null()) sentences.push_back(plugin_sentence(row));
  }
  for (const Json& failure : value_at(report.data(), "failed_plugins")) {
    sentences.push_back(capitalized(text_at(failure, "error")) + ".");
  }
  return joined(sentences, " ");
}

Table memory_table(const Report& report) {
  const Json& rows = value_at(report.data(), "layouts");
  std::vector<Field> fields{{"name", "Layout"},
                            {"requested_bytes_per_entry", "Requested"},
                            {"bytes_per_entry", "Allocated"},
                            {"change.bytes_per_entry", "Step"},
                            {"resident_bytes_per_entry", "Resident"},
                            {"rounding_bytes_per_entry", "Rounding"},
                            {"allocations_per_entry", "Allocations"},
                            {"ever_allocated_bytes_per_entry", "Ever allocated"}};
  if (!value_at(report.data(), "settings.fleet_entries").is_null())
    fields.emplace_back("step_fleet_bytes");
  const Json& entries = value_at(rows.front(), "entries");
  return {fmt::format("Memory per entry, with {} entries{}", show(entries, Unit::kCount),
                      rows.size() > 1 ? "; a step is measured against the row above" : ""),
          rows, fields};
}

Table speed_table(const Json& rows) {
  return {"Speed, as the median of the repeats",
          rows,
          {{"name", "Layout"},
           "inserts_per_second",
           {"inserts_per_second_spread", "±"},
           {"change.inserts_per_second", "Step"},
           "lookup_ns",
           {"lookup_ns_spread", "±"},
           {"change.lookup_ns", "Step"},
           "lookup_p99_ns"}};
}

Table published_table(const Json& rows) {
  Table table("Beside Cloudflare's figures, which are for its own entries, answers and machines",
              {},
              {{"name", "Layout"},
               {"bytes_per_entry", "Allocated"},
               "published.bytes_per_entry",
               "inserts_per_second",
               "published.inserts_per_second",
               "lookup_ns",
               "published.lookup_ns"});
  for (const Json& row : rows) {
    if (!value_at(row, "published").is_null()) table.add_row(row);
  }
  return table;
}

Table parts_table(const Json& rows) {
  std::vector<Field> fields{{"name", "Layout"}};
  for (const auto& part : value_at(rows.front(), "breakdown_per_entry").items()) {
    fields.emplace_back("breakdown_per_entry." + part.key());
  }
  return {"Allocated bytes per entry, by part", rows, fields};
}

// A row for each type, and a column for each layout.
Table types_table(const Json& rows) {
  std::vector<Field> fields{"type", "entries", {"payload_bytes_per_entry", "Payload"}};
  Json types = value_at(rows.front(), "by_type");
  for (const Json& row : rows) {
    const std::string& layout = text_at(row, "name");
    fields.emplace_back(layout, layout, Unit::kEntryBytes);
    for (const auto& [type, usage] : value_at(row, "by_type").items()) {
      types[type][layout] = value_at(usage, "bytes_per_entry");
    }
  }
  return {"Allocated bytes per entry, by the question's type, without the index", types, fields};
}

BarChart bars(std::string heading, const Field& axis, const Json& rows, std::string_view path) {
  BarChart chart(std::move(heading), axis);
  for (const Json& row : rows) {
    if (!value_at(row, path).is_null()) chart.add_bar(text_at(row, "name"), value_at(row, path));
  }
  return chart;
}

// Every single number that some row has.
Table csv_table(const Json& rows) {
  std::vector<std::string> keys{"name"};
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    for (const auto& [key, value] : row->items()) {
      if (value.is_number()) keys.push_back(key);
      if (key != "change" && key != "breakdown_per_entry") continue;
      for (const auto& member : value.items()) keys.push_back(key + "." + member.key());
    }
  }
  keys = without_repeats(keys);
  return {"", rows, {keys.begin(), keys.end()}};
}

}  // namespace

void present_layouts(Report& report) {
  const Json& rows = value_at(report.data(), "layouts");
  const Json own = without_plugins(rows);
  report.add(Headline{headline(own, report)});
  report.set_csv(csv_table(rows));
  if (rows.empty()) return;
  report.add(bars("The ladder", "bytes_per_entry", rows, "bytes_per_entry"), Shown::kInHtml);
  report.add(memory_table(report));
  report.add(speed_table(rows));
  report.add(published_table(rows));
  report.add(Table("Real resolvers, for each of these answers: modelled, not measured",
                   value_at(report.data(), "resolvers"),
                   {{"name", "Resolver"},
                    "version",
                    "modelled_resident_bytes_per_entry",
                    "modelled_own_bytes_per_entry"}));
  report.add(bars("Bytes by part", "bytes_per_entry", rows, "breakdown_per_entry"), Shown::kInHtml);
  if (!own.empty()) {
    report.add(parts_table(own), Shown::kInDetail);
    report.add(types_table(own), Shown::kInDetail);
  }
  report.add(bars("Time for a lookup", "lookup_ns", rows, "lookup_ns"), Shown::kInHtml);
  report.add(Table("What each layout is", rows, {{"name", "Layout"}, {"summary", "Idea"}}),
             Shown::kInDetail);
}

}  // namespace dnscachesim::cli
