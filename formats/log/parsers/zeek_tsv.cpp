// Zeek's dns.log as a table, whose `#fields` line names the separator and the columns.
#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/parsers/zeek_row.h"
#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

// In the order of `kZeekFieldNames`.
enum class ZeekField : uint8_t {
  kTime,
  kClient,
  kClientPort,
  kServer,
  kServerPort,
  kTransport,
  kId,
  kWait,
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
};

constexpr auto kZeekFieldNames = std::to_array<std::string_view>(
    {"ts",    "id.orig_h", "id.orig_p", "id.resp_h",  "id.resp_p", "proto",      "trans_id", "rtt",
     "query", "qclass",    "qtype",     "qtype_name", "rcode",     "rcode_name", "AA",       "TC",
     "RD",    "RA",        "Z",         "answers",    "TTLs",      "opcode"});
static_assert(kZeekFieldNames.size() == static_cast<size_t>(ZeekField::kOpcode) + 1);

class ZeekTsvParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& whole, Output& output) override {
    std::string_view line = whole.message;
    if (take(line, "#fields") && !line.empty()) return read_header(line);
    if (columns_ == 0 || line.starts_with('#') || !contains(line, separator_)) {
      return false;
    }
    if (!split(line)) {
      output.reject("row for the #fields line", line);
      return true;
    }
    row_.clear();
    read_header_fields();
    read_question_and_answers();
    if (output.admits_port(row_.entry.server_port) && output.read_time(cell(kTime), row_.entry)) {
      row_.add_to(output);
    }
    return true;
  }

  bool has_header() const override { return true; }

  // A row starts with a time, a connection's ID, and two addresses with their ports.
  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    std::string_view rest = line.message;
    const auto next = [&] { return take_until(rest, '\t'); };
    const bool is_row = !next().empty() && next().starts_with('C') && parse_address(next()) &&
                        to_number<uint16_t>(next()) && parse_address(next());
    if (!is_row) return {};
    return "this looks like Zeek's dns.log without its #fields line, which names the columns; put "
           "back the lines that start with #, or filter with `zeek-cut -c`";
  }

 private:
  using enum ZeekField;
  static constexpr size_t kAbsent = SIZE_MAX;

  // A joined file has several headers, perhaps of other logs.
  [[gnu::noinline]] bool read_header(std::string_view names) {
    separator_ = names[0];
    names.remove_prefix(1);
    positions_.fill(kAbsent);
    for (columns_ = 0; !names.empty(); ++columns_) {
      const auto* known = std::ranges::find(kZeekFieldNames, take_until(names, separator_));
      if (known != kZeekFieldNames.end()) positions_[known - kZeekFieldNames.begin()] = columns_;
    }
    if (!has(kQuery) || !(has(kType) || has(kTypeName))) columns_ = 0;
    return columns_ != 0;
  }

  // False if the row is short.
  bool split(std::string_view line) {
    if (starts_.size() < line.size() + 2) starts_.resize(line.size() + 2);
    uint32_t* next = &starts_[1];
    const auto end_cell = [&](size_t end) { *next++ = static_cast<uint32_t>(end + 1); };
    for_each_match(line, is(separator_), end_cell);
    end_cell(line.size());
    line_ = line.data();
    return static_cast<size_t>(next - &starts_[1]) >= columns_;
  }

  bool has(ZeekField field) const { return positions_[static_cast<size_t>(field)] != kAbsent; }

  // Empty if the field has no column.
  std::string_view raw_cell(ZeekField field) const {
    if (!has(field)) return {};
    const uint32_t* start = &starts_[positions_[static_cast<size_t>(field)]];
    return {line_ + start[0], start[1] - start[0] - 1};
  }

  // Empty also if the field is unset.
  std::string_view cell(ZeekField field) const {
    const std::string_view text = raw_cell(field);
    return text == "-" ? std::string_view() : text;
  }

  std::optional<uint16_t> number(ZeekField field) const {
    return to_number<uint16_t>(raw_cell(field));
  }

  void read_header_fields() {
    Entry& entry = row_.entry;
    entry.client = address_or_unknown(cell(kClient));
    entry.server = server_.read(cell(kServer));
    entry.client_port = number(kClientPort).value_or(0);
    entry.server_port = number(kServerPort).value_or(0);
    entry.transport = parse_transport(cell(kTransport));
    entry.id = number(kId).value_or(0);
    entry.wait_micros = parse_wait_micros(cell(kWait));
    entry.qclass = number(kClass).value_or(wire::kClassIn);
    entry.set_opcode(number(kOpcode).value_or(0));
    entry.set_flag(wire::flag::kAuthoritative, raw_cell(kAa) == "T");
    entry.set_flag(wire::flag::kTruncated, raw_cell(kTc) == "T");
    entry.set_flag(wire::flag::kRecursionDesired, raw_cell(kRd) != "F");
    entry.set_flag(wire::flag::kRecursionAvailable, raw_cell(kRa) != "F");
    row_.set_z(number(kZ).value_or(0));
  }

  void read_question_and_answers() {
    constexpr std::string_view kEmpty = "(empty)";
    if (const std::string_view query = cell(kQuery); !query.empty()) {
      row_.query = query == kEmpty ? "" : query;
    }
    row_.qtype = number(kType);
    if (!row_.qtype) row_.qtype = parse_type(cell(kTypeName));
    row_.rcode = number(kRcode);
    if (!row_.rcode) row_.rcode = parse_rcode(cell(kRcodeName));
    if (cell(kAnswers) == kEmpty) return;
    for (std::string_view list = cell(kAnswers); !list.empty();) {
      row_.answers.push_back(take_until(list, ','));
    }
    for (std::string_view list = cell(kTtls); !list.empty();) {
      row_.ttls.push_back(parse_whole(take_until(list, ',')));
    }
  }

  char separator_ = '\t';
  size_t columns_ = 0;  // 0 outside a dns.log
  std::array<size_t, kZeekFieldNames.size()> positions_{};
  const char* line_ = nullptr;
  std::vector<uint32_t> starts_;  // of the cells of `line_`, and of one more
  RepeatedAddress server_;
  ZeekRow row_;
};

}  // namespace

std::unique_ptr<Parser> make_zeek_tsv_parser() {
  return std::make_unique<ZeekTsvParser>();
}

}  // namespace dnscachesim::formats::log
