// CSV and TSV with a time, a name and a type in each row, and perhaps a TTL and an rcode.
#include <utility>

#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/table_header.h"
#include "formats/log/table_row.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

// Spreadsheets count days since 1900; these are 1982 and 2119.
constexpr double kFirstSerialDate = 30'000;
constexpr double kLastSerialDate = 80'000;

bool is_missing(std::string_view cell) {
  if (cell.size() > 4 || (!cell.empty() && is_digit(cell[0]))) return false;
  constexpr std::array<std::string_view, 7> kMarks{"", "-", "na", "n/a", "nan", "null", "\\N"};
  return std::ranges::any_of(kMarks, [&](auto mark) { return same_ignoring_case(cell, mark); });
}

// A number such as 86,400, whose groups of three digits follow `mark`.
std::optional<uint32_t> parse_grouped(std::string_view text, std::string_view mark) {
  const size_t first = text.find(mark);
  if (first > 3) return std::nullopt;
  std::optional<uint64_t> value = to_number<uint64_t>(text.substr(0, first));
  for (text.remove_prefix(first); value && *value <= UINT32_MAX && take(text, mark);) {
    const std::optional<uint64_t> group = to_number<uint64_t>(text.substr(0, 3));
    if (!group || text.size() < 3) return std::nullopt;
    value = *value * 1000 + *group;
    text.remove_prefix(3);
  }
  if (!value || *value > UINT32_MAX || !text.empty()) return std::nullopt;
  return static_cast<uint32_t>(*value);
}

class TableParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    if (!header_) {
      header_ = TableHeader::from_names(line);
      if (header_) {
        header_line_ = line;
        return true;
      }
      header_ = TableHeader::from_row(line);
      if (!header_) return false;
    }
    if (line == header_line_) return false;  // files were joined
    split_row(line, header_->separator(), cells_);
    const std::string_view name = cell(TableColumn::kName);
    const std::string_view type = cell(TableColumn::kType);
    if (name.empty() && type.empty()) return false;

    Entry entry;
    entry.client = address_or_unknown(cell(TableColumn::kClient));
    entry.wait_micros = read_wait(output);
    if (output.read_question(name, type, cell(TableColumn::kClass), entry) &&
        read_time(entry, output) && read_result(entry, output)) {
      output.add(entry);
    }
    return true;
  }

 private:
  std::string_view cell(TableColumn column) const {
    const size_t position = header_->position(column);
    return position < cells_.size() ? cells_[position] : std::string_view();
  }

  // The lookup counts even if this cannot be read.
  uint32_t read_wait(Output& output) const {
    const std::string_view text = cell(TableColumn::kWait);
    if (is_missing(text)) return 0;
    std::string number(text);
    const bool has_decimal_comma = header_->separator() == ';';
    if (has_decimal_comma) std::ranges::replace(number, ',', '.');
    const auto doubt = [&](const char* what) {
      std::string& first = output.log().doubtful_wait;
      if (first.empty()) first = output.located("the response time " + in_quotes(text) + what);
    };
    if (!to_number<double>(number)) {
      doubt(" is no plain number, and such times count as unknown");
    } else if (has_decimal_comma && text[0] != '0' && parse_grouped(text, ".")) {
      doubt(" is read with a decimal point, though that may group thousands");
    }
    return parse_wait_micros(number, header_->wait_unit());
  }

  bool read_time(Entry& entry, Output& output) {
    const std::string_view time = cell(TableColumn::kTime);
    if (header_->has(TableColumn::kDate) && time.find(':') <= 2) {
      joined_time_.assign(cell(TableColumn::kDate)).append(" ").append(time);
      return output.read_time(joined_time_, entry);
    }
    if (const std::optional<double> unit = header_->time_unit()) {
      if (const auto count = to_number<double>(time))
        return output.read_time(*count * *unit, entry);
    } else if (std::exchange(is_first_row_, false)) {
      refuse_serial_date(time);
    }
    return output.read_time(time, entry);
  }

  static void refuse_serial_date(std::string_view time) {
    const std::optional<double> whole = to_number<double>(time.substr(0, time.find(',')));
    if (!whole || !(*whole >= kFirstSerialDate && *whole <= kLastSerialDate)) return;
    throw Ambiguous("the time " + in_quotes(time) +
                    " is ambiguous: it could be a spreadsheet's serial date or a count of seconds; "
                    "write dates as YYYY-MM-DD hh:mm:ss, or name the column \"time_s\"");
  }

  // A table with neither TTLs nor rcodes is a log of queries.
  bool read_result(Entry& entry, Output& output) {
    const std::string_view qr = cell(TableColumn::kQr);
    const bool is_response =
        header_->has(TableColumn::kQr)
            ? qr == "1" || same_ignoring_case(qr, "true")
            : header_->has(TableColumn::kTtl) || header_->has(TableColumn::kRcode);
    if (!is_response) return true;
    entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
    if (const std::string_view text = cell(TableColumn::kRcode); !is_missing(text)) {
      const std::optional<uint16_t> rcode = output.read_rcode(text);
      if (!rcode) return false;
      entry.make_response(*rcode, Detail::kRcode);
    }
    const std::string_view text = cell(TableColumn::kTtl);
    if (is_missing(text)) return true;
    const std::optional<uint32_t> ttl = read_ttl(text);
    if (!ttl) {
      output.reject("TTL", text);
      return false;
    }
    entry.detail = Detail::kTtls;
    if (entry.rcode == wire::rcode::kNoError) {
      record_ = {.type = entry.type, .ttl = *ttl};
    } else {
      record_ = {.type = wire::type::kSoa, .ttl = *ttl, .section = wire::Section::kAuthority};
    }
    entry.records = {&record_, 1};
    return true;
  }

  std::optional<uint32_t> read_ttl(std::string_view text) const {
    if (const std::optional<uint32_t> plain = to_number<uint32_t>(text)) return plain;
    // Semicolons come from countries where a comma starts the decimals and a point groups digits.
    const std::string_view group_mark = header_->separator() == ';' ? "." : ",";
    for (const std::string_view mark : {group_mark, {" "}, {"'"}, {"\u202F"}}) {
      const std::optional<uint32_t> grouped = parse_grouped(text, mark);
      if (!grouped) continue;
      if (mark == "." && parse_ttl(text)) {
        throw Ambiguous("the TTL " + in_quotes(text) +
                        " is ambiguous: its point could group thousands or start decimals; write "
                        "TTLs as plain numbers");
      }
      return grouped;
    }
    return parse_ttl(text);
  }

  std::optional<TableHeader> header_;
  std::string header_line_;
  std::vector<std::string_view> cells_;
  std::string joined_time_;
  LoggedRecord record_;
  bool is_first_row_ = true;
};

}  // namespace

std::unique_ptr<Parser> make_table_parser() {
  return std::make_unique<TableParser>();
}

}  // namespace dnscachesim::formats::log
