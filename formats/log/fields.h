// The values that log lines hold, from text to their wire form.
#pragma once

#include "formats/event.h"
#include "formats/text/text.h"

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

/// Stands for every type or class that a log calls `UNKNOWN`. RFC 6895 §3 reserves it.
constexpr uint16_t kUnnamedCode = 65535;
/// The same for a failure. It is unassigned.
constexpr uint16_t kUnnamedRcode = 15;

/// These take mnemonics, numbers, and what particular programs write in their place.
std::optional<uint16_t> parse_unusual_type(std::string_view text);
std::optional<uint16_t> parse_unusual_class(std::string_view text);
std::optional<uint16_t> parse_unusual_rcode(std::string_view text);

/// These spare the search of a table for the usual spellings.
inline std::optional<uint16_t> parse_type(std::string_view text) {
  if (text == "A") return wire::type::kA;
  if (text == "AAAA") return wire::type::kAaaa;
  if (text == "CNAME") return wire::type::kCname;
  if (text == "HTTPS") return wire::type::kHttps;
  return parse_unusual_type(text);
}
inline std::optional<uint16_t> parse_class(std::string_view text) {
  return text == "IN" ? wire::kClassIn : parse_unusual_class(text);
}
inline std::optional<uint16_t> parse_rcode(std::string_view text) {
  if (text == "NOERROR") return wire::rcode::kNoError;
  if (text == "NXDOMAIN") return wire::rcode::kNxDomain;
  return parse_unusual_rcode(text);
}

std::optional<uint16_t> parse_hex(std::string_view text);
/// A whole number, or hexadecimal after `0x`.
std::optional<uint16_t> parse_code(std::string_view text);

/// 1, T, true or yes, and their opposites, in any letter case.
std::optional<bool> parse_truth(std::string_view text);

/// Presentation form, in which Zeek's `\xHH` escapes may also appear.
std::optional<wire::Name> parse_name(std::string_view text, wire::NameBuffer& out);

/// `ADDRESS/SOURCE` or `ADDRESS/SOURCE/SCOPE`.
std::optional<wire::ClientSubnet> parse_subnet(std::string_view text);

/// Any name for UDP, TCP or a protocol above them.
inline Transport parse_transport(std::string_view text) {
  if (text.empty() || text == "-") return Transport::kUnknown;
  const bool is_udp = text == "udp" || text == "UDP" || same_ignoring_case(text, "udp");
  if (is_udp) return Transport::kUdp;
  return same_ignoring_case(text, "doh") || same_ignoring_case(text, "https") ? Transport::kHttps
                                                                              : Transport::kStream;
}

/// 0, for not known, if `seconds` is no likely wait.
inline uint32_t wait_micros_of(double seconds) {
  constexpr double kLongestSeconds = 3600;  // more is no wait, and may be a time of day
  return seconds > 0 && seconds < kLongestSeconds
             ? to_wait_micros(static_cast<int64_t>(seconds * kNanosPerSecond))
             : 0;
}

/// A number of units of `unit_seconds` each, or one with its own unit as Go prints it: `1.5ms`.
std::optional<double> parse_seconds(std::string_view text, double unit_seconds = 1);

inline uint32_t parse_wait_micros(std::string_view text, double unit_seconds = 1) {
  return wait_micros_of(parse_seconds(text, unit_seconds).value_or(0));
}

/// `ADDRESS:PORT`, with IPv6 in brackets, or a bare address, which has port 0.
struct Endpoint {
  Address address;
  uint16_t port = 0;
};
std::optional<Endpoint> parse_endpoint(std::string_view text);

inline constexpr auto kFlagNames = std::to_array<std::pair<std::string_view, uint16_t>>({
    {"qr", wire::flag::kResponse},
    {"tc", wire::flag::kTruncated},
    {"aa", wire::flag::kAuthoritative},
    {"ra", wire::flag::kRecursionAvailable},
    {"ad", wire::flag::kAuthenticData},
    {"rd", wire::flag::kRecursionDesired},
    {"cd", wire::flag::kCheckingDisabled},
});

/// The header bits in a list such as `qr,rd,ra`. Other names in it are passed over.
uint16_t parse_flags(std::string_view list);

/// Empty unless `number` is whole and fits.
inline std::optional<uint32_t> to_whole(double number) {
  if (!(number >= 0 && number <= UINT32_MAX)) return std::nullopt;
  const auto whole = static_cast<uint32_t>(number);
  return whole == number ? std::optional(whole) : std::nullopt;
}

inline std::optional<uint16_t> to_uint16(std::optional<uint32_t> number) {
  if (!number || *number > UINT16_MAX) return std::nullopt;
  return static_cast<uint16_t>(*number);
}

/// A whole number, such as a TTL, written as any kind of number.
inline std::optional<uint32_t> parse_whole(std::string_view text) {
  std::string_view whole = text;
  while (whole.ends_with('0')) whole.remove_suffix(1);
  const bool has_point = whole.ends_with('.') || whole.ends_with(',');
  whole = has_point ? whole.substr(0, whole.size() - 1) : text;
  if (const std::optional<uint32_t> seconds = to_number<uint32_t>(whole)) return *seconds;
  return to_whole(to_number<double>(text).value_or(-1));
}

}  // namespace dnscachesim::formats::log
