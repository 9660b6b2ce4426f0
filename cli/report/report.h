#pragma once

#include <variant>

#include "cli/report/blocks.h"
#include "formats/warning.h"

namespace dnscachesim::cli {

/// The version of the JSON's keys. New keys do not change it.
constexpr uint64_t kSchema = 1;

std::string_view program_version();

/// An item of a `warnings` list.
Json warning_data(const Warning& warning);

/// Where a block appears.
enum class Shown : uint8_t {
  kAlways,
  kInBrief,   ///< only in a table that leaves the details out
  kInDetail,  ///< in HTML and Markdown, and in the terminal only with `--details`
  kInHtml,
};

struct Block {
  std::variant<Headline, Note, Listing, Facts, Table, LineChart, BarChart> content;
  Shown shown = Shown::kAlways;
};

/// What a command found: data, which is the JSON, and blocks that present parts of it in order.
class Report {
 public:
  explicit Report(std::string_view command);

  /// A top-level member of the data: `report["cache"]["hits"] = hits`. A new one invalidates
  /// references into the others.
  Json& operator[](std::string_view key) { return data_[key]; }
  const Json& data() const { return data_; }
  const std::string& command() const { return text_at(data_, "command"); }

  void warn(const Warning& warning);
  void warn_all(const std::vector<Warning>& warnings);
  std::vector<std::string> warning_messages() const;

  /// The work was cut short.
  void mark_partial();
  bool partial() const { return value_at(data_, "partial") == true; }

  /// A block with nothing in it is left out.
  void add(Headline block, Shown shown = Shown::kAlways);
  void add(Note block, Shown shown = Shown::kAlways);
  void add(Listing block, Shown shown = Shown::kAlways);
  void add(Facts block, Shown shown = Shown::kAlways);
  void add(Table block, Shown shown = Shown::kAlways);
  void add(LineChart block, Shown shown = Shown::kAlways);
  void add(BarChart block, Shown shown = Shown::kAlways);
  const std::vector<Block>& blocks() const { return blocks_; }

  /// Makes this table the CSV, with keys for headings and values in base units. Without one, the
  /// CSV has a row for each value in the data.
  void set_csv(Table table);
  const std::optional<Table>& csv() const { return csv_; }

 private:
  Json data_;
  std::vector<Block> blocks_;
  std::optional<Table> csv_;
};

}  // namespace dnscachesim::cli
