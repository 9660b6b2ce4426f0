// Zeek's dns.log as a table, whose `#fields` line names the separator and the columns.
#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/text.h"
#include "formats/log/zeek_row.h"

namespace dnscachesim::formats::log {
namespace {

class ZeekTsvParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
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
    if (row_.is_on_dns_port(output) && output.read_time(cell(kTime), row_.entry)) {
      row_.add_to(output);
    }
    return true;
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
      row_.ttls.push_back(parse_ttl(take_until(list, ',')));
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
