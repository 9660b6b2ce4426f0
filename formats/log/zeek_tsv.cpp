// Zeek's dns.log as a table, whose `#fields` line names the separator and the columns.
#include <bit>

#include "formats/log/fields.h"
#include "formats/log/text.h"
#include "formats/log/zeek_row.h"

namespace dnscachesim::formats::log {
namespace {

// In the order of `kColumnNames`.
enum class Column : uint8_t {
  kTime,
  kClient,
  kClientPort,
  kServer,
  kServerPort,
  kTransport,
  kId,
  kQuery,
  kClass,
  kType,
  kTypeName,
  kRcode,
  kRcodeName,
  kAa,
  kTc,
  kRd,
  kRa,
  kZ,
  kAnswers,
  kTtls,
  kOpcode,
  kOther,
};

constexpr auto kColumnNames = std::to_array<std::string_view>(
    {"ts",    "id.orig_h", "id.orig_p", "id.resp_h",  "id.resp_p", "proto",      "trans_id",
     "query", "qclass",    "qtype",     "qtype_name", "rcode",     "rcode_name", "AA",
     "TC",    "RD",        "RA",        "Z",          "answers",   "TTLs",       "opcode"});
static_assert(kColumnNames.size() == static_cast<size_t>(Column::kOther));

// Calls `visit(offset)` for each `wanted` in `text`. Most cells are too short for memchr to pay,
// so this tests eight bytes at a time.
template <typename Visitor>
void for_each_position(std::string_view text, char wanted, Visitor visit) {
  constexpr uint64_t kOnes = 0x0101010101010101, kLowBits = 0x7F * kOnes;
  size_t at = 0;
  for (; std::endian::native == std::endian::little && at + 8 <= text.size(); at += 8) {
    const uint64_t word =
        load_native<uint64_t>(&as_bytes(text)[at]) ^ (kOnes * static_cast<uint8_t>(wanted));
    uint64_t zeroes = ~(((word & kLowBits) + kLowBits) | word | kLowBits);  // their top bits
    for (; zeroes != 0; zeroes &= zeroes - 1)
      visit(at + static_cast<size_t>(std::countr_zero(zeroes)) / 8);
  }
  for (; at < text.size(); ++at) {
    if (text[at] == wanted) visit(at);
  }
}

class ZeekTsvParser final : public Parser {
 public:
  bool parse(std::string_view line, Output& output) override {
    if (take(line, "#fields") && !line.empty()) return read_header(line);
    if (columns_.empty() || line.starts_with('#') || line.find(separator_) == kNotFound) {
      return false;
    }
    if (!split(line)) {
      output.reject("row for the #fields line", line);
      return true;
    }
    row_.clear();
    read_header_fields();
    read_question_and_answers();
    if (row_.is_on_dns_port(output) && output.read_time(cell(Column::kTime), row_.entry)) {
      row_.add_to(output);
    }
    return true;
  }

 private:
  // A joined file has several headers, perhaps of other logs.
  bool read_header(std::string_view names) {
    separator_ = names[0];
    names.remove_prefix(1);
    columns_.clear();
    while (!names.empty()) {
      const auto* known = std::ranges::find(kColumnNames, take_until(names, separator_));
      columns_.push_back(static_cast<Column>(known - kColumnNames.begin()));
    }
    const auto has = [&](Column column) { return std::ranges::count(columns_, column) != 0; };
    if (!has(Column::kQuery) || !(has(Column::kType) || has(Column::kTypeName))) columns_.clear();
    cells_ = {};
    return !columns_.empty();
  }

  // False if the row is short.
  bool split(std::string_view line) {
    size_t column = 0;
    size_t first = 0;
    const auto end_cell = [&](size_t end) {
      const std::string_view text(line.data() + first, end - first);
      first = end + 1;
      if (column == columns_.size()) return;
      cells_[static_cast<size_t>(columns_[column++])] = text == "-" ? std::string_view() : text;
    };
    for_each_position(line, separator_, end_cell);
    end_cell(line.size());
    return column == columns_.size();
  }

  // Empty if the field is unset or has no column.
  std::string_view cell(Column column) const { return cells_[static_cast<size_t>(column)]; }
  std::optional<uint16_t> number(Column column) const { return to_number<uint16_t>(cell(column)); }

  void read_header_fields() {
    Entry& entry = row_.entry;
    entry.client = parse_address(cell(Column::kClient)).value_or(Address{});
    entry.server = parse_address(cell(Column::kServer)).value_or(Address{});
    entry.client_port = number(Column::kClientPort).value_or(0);
    entry.server_port = number(Column::kServerPort).value_or(0);
    entry.transport = parse_transport(cell(Column::kTransport));
    entry.id = number(Column::kId).value_or(0);
    entry.qclass = number(Column::kClass).value_or(wire::kClassIn);
    entry.set_opcode(number(Column::kOpcode).value_or(0));
    entry.set_flag(wire::flag::kAuthoritative, cell(Column::kAa) == "T");
    entry.set_flag(wire::flag::kTruncated, cell(Column::kTc) == "T");
    entry.set_flag(wire::flag::kRecursionDesired, cell(Column::kRd) != "F");
    entry.set_flag(wire::flag::kRecursionAvailable, cell(Column::kRa) != "F");
    row_.set_z(number(Column::kZ).value_or(0));
  }

  void read_question_and_answers() {
    constexpr std::string_view kEmpty = "(empty)";
    if (const std::string_view query = cell(Column::kQuery); !query.empty()) {
      row_.query = query == kEmpty ? "" : query;
    }
    row_.qtype = number(Column::kType);
    if (!row_.qtype) row_.qtype = wire::type_from_text(cell(Column::kTypeName));
    row_.rcode = number(Column::kRcode);
    if (!row_.rcode) row_.rcode = wire::rcode_from_text(cell(Column::kRcodeName));
    if (cell(Column::kAnswers) == kEmpty) return;
    for (std::string_view list = cell(Column::kAnswers); !list.empty();) {
      row_.answers.push_back(take_until(list, ','));
    }
    for (std::string_view list = cell(Column::kTtls); !list.empty();) {
      row_.ttls.push_back(parse_ttl(take_until(list, ',')));
    }
  }

  char separator_ = '\t';
  std::vector<Column> columns_;  // empty outside a dns.log
  std::array<std::string_view, kColumnNames.size() + 1> cells_;
  ZeekRow row_;
};

}  // namespace

std::unique_ptr<Parser> make_zeek_tsv_parser() {
  return std::make_unique<ZeekTsvParser>();
}

}  // namespace dnscachesim::formats::log
