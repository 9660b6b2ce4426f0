// The values that log lines hold, from text to their wire form.
#pragma once

#include <cmath>

#include "formats/event.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {

std::optional<Address> parse_address(std::string_view text);

inline Address address_or_unknown(std::string_view text) {
  return parse_address(text).value_or(Address());
}

/// For a field that most lines repeat, as they do the server's address.
class RepeatedAddress {
 public:
  const Address& read(std::string_view text) {
    if (text != text_) address_ = address_or_unknown(text_ = text);
    return address_;
  }

 private:
  std::string text_;
  Address address_;
};

/// These spare the search of a table for the usual spellings.
inline std::optional<uint16_t> parse_type(std::string_view text) {
  if (text == "A") return wire::type::kA;
  if (text == "AAAA") return wire::type::kAaaa;
  if (text == "CNAME") return wire::type::kCname;
  if (text == "HTTPS") return wire::type::kHttps;
  return wire::type_from_text(text);
}
inline std::optional<uint16_t> parse_rcode(std::string_view text) {
  if (text == "NOERROR") return wire::rcode::kNoError;
  if (text == "NXDOMAIN") return wire::rcode::kNxDomain;
  return wire::rcode_from_text(text);
}

/// Presentation form, in which Zeek's `\xHH` escapes may also appear.
std::optional<wire::Name> parse_name(std::string_view text, wire::NameBuffer& out);

/// `ADDRESS/SOURCE` or `ADDRESS/SOURCE/SCOPE`.
std::optional<wire::ClientSubnet> parse_subnet(std::string_view text);

/// Any name for UDP, TCP or a protocol above them.
inline Transport parse_transport(std::string_view text) {
  if (text.empty() || text == "-") return Transport::kUnknown;
  const bool is_udp = text == "udp" || text == "UDP" || same_ignoring_case(text, "udp");
  if (is_udp) return Transport::kUdp;
  return same_ignoring_case(text, "doh") ? Transport::kHttps : Transport::kStream;
}

/// From a number of units of `unit_seconds` each. 0, for not known, if there is no such number.
inline uint32_t parse_wait_micros(std::string_view text, double unit_seconds = 1) {
  constexpr double kLongestSeconds = 3600;  // more is no wait, and may be a time of day
  const double seconds = to_number<double>(text).value_or(0) * unit_seconds;
  return seconds > 0 && seconds < kLongestSeconds
             ? to_wait_micros(static_cast<int64_t>(seconds * kNanosPerSecond))
             : 0;
}

/// The header bit with this two-letter name, in either case; 0 if there is none.
uint16_t flag_named(std::string_view name);

/// Whole seconds, written as any kind of number.
inline std::optional<uint32_t> parse_ttl(std::string_view text) {
  std::string_view whole = text;
  while (whole.ends_with('0')) whole.remove_suffix(1);
  const bool has_point = whole.ends_with('.') || whole.ends_with(',');
  whole = has_point ? whole.substr(0, whole.size() - 1) : text;
  if (const std::optional<uint32_t> seconds = to_number<uint32_t>(whole)) return *seconds;
  const double seconds = to_number<double>(text).value_or(-1);
  if (!(seconds >= 0 && seconds <= UINT32_MAX) || seconds != std::floor(seconds))
    return std::nullopt;
  return static_cast<uint32_t>(seconds);
}

}  // namespace dnscachesim::formats::log
