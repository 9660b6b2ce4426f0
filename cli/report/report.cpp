#include "cli/report/report.h"

namespace dnscachesim::cli {

std::string_view program_version() {
  return DNSCACHESIM_VERSION;
}

Value warning_data(const Warning& warning) {
  Value item;
  item["code"] = warning.code;
  item["message"] = warning.message;
  return item;
}

Report::Report(std::string_view command) {
  data_["schema"] = kSchema;
  data_["version"] = program_version();
  data_["command"] = command;
  data_["partial"] = false;
  data_["settings"] = Value::object();
  data_["warnings"] = Value::list();
}

void Report::warn(const Warning& warning) {
  Value item = warning_data(warning);
  for (const auto& [key, earlier] : data_.at("warnings").members()) {
    if (earlier == item) return;
  }
  data_["warnings"].append(std::move(item));
}

void Report::warn_all(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) warn(warning);
}

std::vector<std::string> Report::warning_messages() const {
  std::vector<std::string> messages;
  for (const auto& [key, item] : data_.at("warnings").members()) {
    messages.push_back(item.at("message").text());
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
