// The debug log of Windows DNS Server: a line for each packet and, with "Details", a dump after it.
//
//   3/14/2026 10:00:01 AM 0A1C PACKET  000000001D0A0000 UDP Snd 192.0.2.1  0001 R Q
//       [8081   DR  NOERROR] A      (1)a(7)example(0)
#include <deque>

#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

// From `(1)a[C00C](7)example(0)`, where a pointer is followed by what it points to. False if the
// lengths do not fit.
bool read_labels(std::string_view text, std::string& name) {
  name.clear();
  for (;;) {
    while (take(text, "[")) take_until(text, ']');
    const std::optional<uint8_t> size =
        take(text, "(") ? to_number<uint8_t>(take_until(text, ')')) : std::nullopt;
    if (!size || *size > text.size()) return false;
    if (*size == 0) break;
    for (const char c : text.substr(0, *size)) {
      if (c == '.' || c == '\\') name += '\\';
      name += c;
    }
    name += '.';
    text.remove_prefix(*size);
  }
  if (name.empty()) name = ".";
  return true;
}

std::string_view usual_type(std::string_view text) {
  if (text == "ALL") return "ANY";
  if (text == "ZERO") return "0";
  if (text == "TEXT") return "TXT";
  if (text == "WINS") return "65281";
  if (text == "WINSR" || text == "NBSTAT") return "65282";
  return text == "DNSKE" ? "DNSKEY" : text;
}

class WindowsParser final : public Parser {
 public:
  bool parse(const Line& line, Output& output) override {
    constexpr std::string_view kMark = " PACKET ";
    const size_t mark = line.text.find(kMark);
    if (mark == kNotFound) return entry_ && read_detail(trim(line.message));
    finish(output);
    return read_packet(line.text.substr(0, mark), line.text.substr(mark + kMark.size()), output);
  }

  void finish(Output& output) override {
    if (!entry_) return;
    entry_->records = records_;
    const bool is_from_own_zone = entry_->side == Side::kClient && entry_->is_response() &&
                                  (entry_->flags & wire::flag::kAuthoritative) != 0;
    if (is_from_own_zone) {
      output.skip_local(*entry_);
    } else {
      output.add(*entry_);
    }
    entry_.reset();
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!line.text.starts_with("DNS Server log file creation")) return {};
    return explain_no_queries("Windows DNS Server", "\"Log packets for debugging\"");
  }

 private:
  bool read_packet(std::string_view prefix, std::string_view text, Output& output) {
    Entry entry;
    std::string_view transport = take_word(text);
    if (transport.size() != 3) transport = take_word(text);  // the oldest logs name no buffer
    const std::string_view direction = take_word(text);
    const std::optional<Address> remote = parse_address(take_word(text));
    const std::optional<uint16_t> id = parse_hex(take_word(text));
    take_until(text, '[');
    const std::optional<uint16_t> swapped_header = parse_hex(take_word(text));
    take_until(text, ']');
    if ((direction != "Rcv" && direction != "Snd") || !remote || !id || !swapped_header)
      return false;
    entry.id = *id;
    entry.transport = parse_transport(transport);
    entry.set_header(std::rotl(*swapped_header, 8));
    if (entry.is_response()) entry.detail = Detail::kRcode;
    const bool is_client = (direction == "Snd") == entry.is_response();
    entry.side = is_client ? Side::kClient : Side::kUpstream;
    (is_client ? entry.client : entry.server) = *remote;

    const std::string_view type = usual_type(take_word(text));
    if (text.empty()) {
      output.skip(Skip::kNoQuestion);
    } else if (!read_labels(trim(text), name_)) {
      output.reject("domain name", trim(text));
    } else if (output.read_prefix_time(prefix, entry) &&
               output.read_question(name_, type, {}, entry)) {
      entry_ = entry;
      records_.clear();
      texts_.clear();
      section_.reset();
      is_in_dump_ = false;
    }
    return true;
  }

  bool read_detail(std::string_view text) {
    is_in_dump_ = is_in_dump_ || contains(text, " info at ");
    if (!is_in_dump_ || !entry_->is_response()) return is_in_dump_;
    if (text == "ANSWER SECTION:") {
      section_ = wire::Section::kAnswer;
      entry_->detail = Detail::kTtls;
    }
    if (text == "AUTHORITY SECTION:") section_ = wire::Section::kAuthority;
    if (text == "ADDITIONAL SECTION:") section_.reset();
    if (section_) read_record_field(text, *section_);
    return true;
  }

  void read_record_field(std::string_view text, wire::Section section) {
    constexpr size_t kMostRecords = 4096;
    const std::string_view key = take_word(text);
    text = trim(text);
    if (key == "Name" && records_.size() < kMostRecords) {
      take(text, "\"");
      records_.push_back({.owner = keep_name(text), .section = section});
    }
    if (records_.empty()) return;
    LoggedRecord& record = records_.back();
    if (key == "TYPE") {  // `A  (1)`
      take_until(text, '(');
      record.type = to_number<uint16_t>(take_until(text, ')')).value_or(kUnnamedCode);
    } else if (key == "TTL") {
      record.ttl = to_number<uint32_t>(text).value_or(0);
    } else if (key == "MinimumTTL" && section == wire::Section::kAuthority) {  // RFC 2308 §5
      record.ttl = std::min(record.ttl, to_number<uint32_t>(last_word(text)).value_or(record.ttl));
    } else if (key == "DATA" && record.data.empty()) {
      record.data =
          parse_address(text) ? std::string_view(texts_.emplace_back(text)) : keep_name(text);
    }
  }

  // Empty if `labels` are none.
  std::string_view keep_name(std::string_view labels) {
    std::string name;
    if (!read_labels(labels, name)) return {};
    return texts_.emplace_back(std::move(name));
  }

  std::optional<Entry> entry_;  // of the last packet, while its dump may follow
  std::string name_;
  std::vector<LoggedRecord> records_;
  std::deque<std::string> texts_;  // that `records_` borrow
  std::optional<wire::Section> section_;
  bool is_in_dump_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_windows_parser() {
  return std::make_unique<WindowsParser>();
}

}  // namespace dnscachesim::formats::log
