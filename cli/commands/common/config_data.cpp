#include "cli/commands/common/config_data.h"

#include <fmt/format.h>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

Json line_data(const QuotedLine& line) {
  Json data;
  data["file"] = line.file;
  data["line"] = line.number;
  data["text"] = line.text;
  return data;
}

Warning warning_of(const DoubtfulLine& doubt) {
  static const Warning kByFault[] = {{"config_not_modelled", "is not modelled"},
                                     {"config_not_understood", "is not understood"},
                                     {"config_include_missing", "is left out"}};
  const auto& [code, verdict] = kByFault[static_cast<size_t>(doubt.fault)];
  std::string message = fmt::format("{}:{}: `{}`: {} {}", doubt.line.file, doubt.line.number,
                                    doubt.line.text, doubt.name, verdict);
  if (!doubt.reason.empty()) message += "; " + doubt.reason;
  if (doubt.more > 0) message += fmt::format(" (and {} like it)", counted(doubt.more, "more line"));
  return {code, message};
}

Warning size_warning(const Config& config, const replay::Setting& size) {
  const bool is_in_bytes = size.forms.front() == replay::Setting::Form::kBytes;
  const std::string_view name = config.profile->dialect.name_of(size);
  const std::string_view machine = size.size ? size.size->by_machine : "";
  return {"config_size_unknown",
          fmt::format("{} gives no figure for {}{}, so the cache is simulated as unlimited; give "
                      "it with --set {}={} or {}",
                      config.files.front(), name,
                      machine.empty() ? "" : fmt::format(" (the default is {})", machine), name,
                      is_in_bytes ? "BYTES" : "N", is_in_bytes ? "--memory" : "--capacity")};
}

Json config_data(const Config& config, const IsOverridden& is_overridden) {
  Json data;
  data["file"] = config.files.front();
  data["files"] = config.files;
  data["has_cache"] = config.has_cache;
  data["forwarding"] = config.forwarding ? line_data(*config.forwarding) : Json();
  data["settings"] = data["not_understood"] = data["unknown_sizes"] = Json::array();
  for (const TakenSetting& setting : config.settings) {
    Json& item = data["settings"].emplace_back();
    item["name"] = setting.name;
    item["value"] = setting.value;
    item["file"] = setting.line ? Json(setting.line->file) : Json();
    item["line"] = setting.line ? Json(setting.line->number) : Json();
    item["overridden"] = is_overridden(*setting.setting);
  }
  for (const DoubtfulLine& doubt : config.doubts) {
    Json& item = data["not_understood"].emplace_back(line_data(doubt.line));
    item["name"] = doubt.name;
    item["code"] = warning_of(doubt).code;
    item["reason"] = doubt.reason.empty() ? Json() : Json(doubt.reason);
    item["more"] = doubt.more;
  }
  for (const replay::Setting* size : config.unknown_sizes)
    data["unknown_sizes"].push_back(config.profile->dialect.name_of(*size));
  return data;
}

}  // namespace

void put_config(Report& report, const Config& config, const IsOverridden& is_overridden) {
  report["config"] = config_data(config, is_overridden);
  for (const DoubtfulLine& doubt : config.doubts) {
    if (doubt.setting == nullptr || !is_overridden(*doubt.setting)) report.warn(warning_of(doubt));
  }
  for (const replay::Setting* size : config.unknown_sizes) {
    if (!is_overridden(*size)) report.warn(size_warning(config, *size));
  }
  if (config.has_cache) return;
  report.warn(
      {"config_no_cache",
       fmt::format("{} sets up no cache, so the figures are those of one that you would add",
                   config.files.front())});
}

void add_config_notes(Report& report) {
  const Json& config = value_at(report.data(), "config");
  if (config.is_null()) return;
  std::vector<std::string> parts;
  for (const Json& setting : value_at(config, "settings")) {
    // A verdict is on the file as it stands.
    if (value_at(setting, "overridden") == true && !report.data().contains("verdict")) continue;
    parts.push_back(fmt::format("{}={}{}", text_at(setting, "name"), text_at(setting, "value"),
                                value_at(setting, "line").is_null() ? " (the default)" : ""));
  }
  if (!value_at(config, "forwarding").is_null()) parts.emplace_back("forwarding");
  const size_t included = value_at(config, "files").size() - 1;
  report.add(Note{fmt::format("From {}{}: {}.", text_at(config, "file"),
                              included == 0 ? "" : " and " + counted(included, "included file"),
                              parts.empty() ? "no setting is taken" : joined(parts, ", "))});
  report.add(Table("Settings from the configuration", value_at(config, "settings"),
                   {{"name", "Setting"}, "value", "file", "line", "overridden"}),
             Shown::kInDetail);
}

std::vector<std::string> config_assignments(const Config& config) {
  std::vector<std::string> assignments;
  for (const TakenSetting& setting : config.settings)
    assignments.push_back(setting.name + '=' + setting.value);
  return assignments;
}

}  // namespace dnscachesim::cli
