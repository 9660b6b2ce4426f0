#include "cli/report/report.h"

#include <algorithm>

namespace dnscachesim::cli {

std::string_view program_version() {
  return DNSCACHESIM_VERSION;
}

Json warning_data(const Warning& warning) {
  Json item;
  item["code"] = warning.code;
  item["message"] = warning.message;
  return item;
}

Report::Report(std::string_view command) {
  data_["schema"] = kSchema;
  data_["version"] = program_version();
  data_["command"] = command;
  data_["partial"] = false;
  data_["settings"] = Json::object();
  data_["warnings"] = Json::array();
}

void Report::warn(const Warning& warning) {
  Json item = warning_data(warning);
  Json& warnings = data_["warnings"];
  if (std::ranges::count(warnings, item) == 0) warnings.push_back(std::move(item));
}

void Report::warn_all(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) warn(warning);
}

std::vector<std::string> Report::warning_messages() const {
  std::vector<std::string> messages;
  for (const Json& item : value_at(data_, "warnings")) {
    messages.push_back(text_at(item, "message"));
  }
  return messages;
}

void Report::mark_partial() {
  if (partial()) return;
  data_["partial"] = true;
  blocks_.insert(blocks_.begin(), {Headline{"Partial result: the run did not finish."}});
}

void Report::add(Headline block, Shown shown) {
  blocks_.push_back({std::move(block), shown});
}

void Report::add(Note block, Shown shown) {
  blocks_.push_back({std::move(block), shown});
}

void Report::add(Listing block, Shown shown) {
  if (!block.lines.empty()) blocks_.push_back({std::move(block), shown});
}

void Report::add(Facts block, Shown shown) {
  if (!block.rows.empty()) blocks_.push_back({std::move(block), shown});
}

void Report::add(Table block, Shown shown) {
  if (!block.rows.empty()) blocks_.push_back({std::move(block), shown});
}

void Report::add(LineChart block, Shown shown) {
  if (!block.series.empty()) blocks_.push_back({std::move(block), shown});
}

void Report::add(BarChart block, Shown shown) {
  if (!block.bars.empty()) blocks_.push_back({std::move(block), shown});
}

void Report::set_csv(Table table) {
  csv_ = std::move(table);
}

}  // namespace dnscachesim::cli
