#include "formats/log/parsers/dnsmasq_answer.h"

#include "formats/log/record_text.h"
#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kMostLines = 256;
constexpr size_t kLongestText = 1024;  // dnsmasq cuts its own lines there

bool is_reverse_name_of(std::string_view name, std::string_view address_text) {
  const std::optional<Address> address = parse_address(address_text);
  if (!address) return false;
  const Bytes bytes = address->bytes();
  const auto takes = [&](unsigned value, int base) {
    const std::string_view label = take_until(name, '.');
    unsigned found = 256;
    std::from_chars(label.data(), label.data() + label.size(), found, base);
    return found == value;
  };
  return std::all_of(bytes.rbegin(), bytes.rend(), [&](uint8_t byte) {
    return address->is_ipv4() ? takes(byte, 10) : takes(byte & 0xF, 16) && takes(byte >> 4, 16);
  });
}

}  // namespace

bool names_question(std::string_view logged, std::string_view name, uint16_t type) {
  return same_ignoring_case(logged, name) ||
         (type == wire::type::kPtr && is_reverse_name_of(name, logged));
}

DnsmasqAnswer::Value DnsmasqAnswer::classify(std::string_view text, bool is_error) {
  std::string_view rest = text;
  std::string_view word = take_word(rest);  // a remark such as "(DNSSEC signed)" may follow
  if (LoggedRecord record; read_address_record(word, record)) {
    return {.type = record.type, .data = word, .address = record.address};
  }
  if (take(word, "<")) return {.type = parse_type(take_until(word, '>')).value_or(0)};
  if (word == "NODATA-IPv4") return {.type = wire::type::kA, .is_record = false};
  if (word == "NODATA-IPv6") return {.type = wire::type::kAaaa, .is_record = false};
  if (word == "NODATA") return {.is_record = false};
  if (word == "truncated") return {.is_record = false, .is_truncation = true};
  if (word == "DNSKEY") return {.type = wire::type::kDnskey};
  if (word == "DS" || word == "BOGUS") return {.type = wire::type::kDs};
  if (text == "no DS") return {.type = wire::type::kDs, .is_record = false};
  // Text of a record could read as any rcode, so only a line with no name may have the rarer ones.
  const std::string_view code = text.substr(0, text.find(" ("));
  if (is_error || word == "NXDOMAIN" || word == "SERVFAIL" || word == "REFUSED") {
    if (const std::optional<uint16_t> rcode = parse_rcode(code))
      return {.rcode = static_cast<uint16_t>(*rcode & 0xFFF), .is_record = false};
  }
  return {.data = text};
}

void DnsmasqAnswer::clear() {
  lines_.clear();
  text_.clear();
  is_rejected_ = false;
}

void DnsmasqAnswer::reject(std::string_view name) {
  add(name, "SERVFAIL");
  is_rejected_ = true;
}

bool DnsmasqAnswer::continues_with(std::string_view name, std::string_view value) const {
  if (empty()) return false;
  const Line& last = lines_.back();
  if (is_rejected_ && lines_.size() == 1)
    return name.empty() || same_ignoring_case(name, name_of(last));
  if (name.empty()) return false;
  if (ends_in_alias()) return true;
  if (!last.value.is_record || name != name_of(last)) return false;
  const Value next = classify(value);
  return next.is_record && next.type == last.value.type;
}

[[gnu::flatten]] void DnsmasqAnswer::add(std::string_view name, std::string_view value) {
  if (lines_.size() == kMostLines) return;
  name = name.substr(0, kLongestText);
  Line line{classify(value.substr(0, kLongestText), name.empty()), text_.size(), name.size(), 0};
  line.data_size = line.value.data.size();
  text_.append(name).append(line.value.data);
  line.value.data = {};
  lines_.push_back(line);
}

bool DnsmasqAnswer::fits(std::string_view name, uint16_t type) const {
  const Value& last = lines_.back().value;
  const bool any_type = last.type == 0 || last.type == wire::type::kCname;
  if (!any_type && last.type != type && type != wire::type::kAny) return false;
  return is_nameless() || names_question(name_of(lines_.front()), name, type);
}

void DnsmasqAnswer::describe(Entry& entry, std::vector<LoggedRecord>& records) const {
  if (empty()) return entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
  if (is_rejected_) return entry.make_response(wire::rcode::kServFail, Detail::kRcode);
  records.clear();
  for (size_t i = 0; i < lines_.size(); ++i) {
    const Line& line = lines_[i];
    if (!line.value.is_record) continue;
    LoggedRecord record{
        .type = line.value.type != 0 ? line.value.type : entry.type,
        .data = std::string_view(text_).substr(line.name_at + line.name_size, line.data_size),
        .address = line.value.address};
    if (record.type == wire::type::kCname && i + 1 < lines_.size()) {
      record.data = name_of(lines_[i + 1]);
    }
    records.push_back(record);
  }
  entry.make_response(lines_.back().value.rcode, Detail::kRecords);
  entry.set_flag(wire::flag::kTruncated, lines_.back().value.is_truncation);
  entry.records = records;
}

std::string_view DnsmasqAnswer::name_of(const Line& line) const {
  return std::string_view(text_).substr(line.name_at, line.name_size);
}

}  // namespace dnscachesim::formats::log
