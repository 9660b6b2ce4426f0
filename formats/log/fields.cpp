#include "formats/log/fields.h"

namespace dnscachesim::formats::log {
namespace {

// Several times faster than inet_pton, and nearly every line has one. It does not branch on the
// lengths of the numbers, which cannot be predicted.
std::optional<uint32_t> parse_ipv4(std::string_view text) {
  // For numbers of one, two and three digits.
  static constexpr std::array<uint32_t, 3> kFirstWeight{0, 10, 100}, kMiddleWeight{0, 0, 10},
      kZeroes{'0', 11 * '0', 111 * '0'};
  if (text.size() >= kLanes) return std::nullopt;
  unsigned ends = matches_in_short(text, is('.'));
  if (ends != matches_in_short(text, [](auto c) { return (c < '0') | (c > '9'); }))
    return std::nullopt;
  ends |= 1U << text.size();
  uint32_t bits = 0;
  uint32_t first = 0;
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i, ends &= ends - 1) {
    if (ends == 0) return std::nullopt;
    const auto end = static_cast<uint32_t>(std::countr_zero(ends));
    const size_t more = end - first - 1;  // digits after the first
    if (more > 2) return std::nullopt;
    const uint8_t* digits = &as_bytes(text)[first];
    const uint32_t octet = kFirstWeight[more] * digits[0] + kMiddleWeight[more] * digits[more / 2] +
                           digits[more] - kZeroes[more];
    if (octet > UINT8_MAX) return std::nullopt;
    bits = bits << 8 | octet;
    first = end + 1;
  }
  return ends == 0 ? std::optional(bits) : std::nullopt;
}

[[gnu::noinline]] std::optional<Address> parse_ipv6(std::string_view text) {
  if (!contains(text, ':')) return std::nullopt;
  if (take(text, "[") && text.ends_with(']')) text.remove_suffix(1);
  return Address::from_text(take_until(text, '%'));
}

// The root, a name with escapes, or no name.
[[gnu::noinline]] std::optional<wire::Name> parse_unusual_name(std::string_view text,
                                                               wire::NameBuffer& out) {
  if (text == "<Root>") text = ".";  // tshark's
  std::array<char, 4 * wire::kMaxNameSize> decimal{};
  if (text.size() > decimal.size()) return std::nullopt;
  std::ranges::copy(text, decimal.begin());
  for (size_t at = 0; at + 4 <= text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at, 2) != "\\x") continue;
    uint8_t byte = 0;
    const char* end = text.data() + at + 4;
    if (std::from_chars(end - 2, end, byte, 16).ptr != end) continue;
    decimal[at + 1] = static_cast<char>('0' + byte / 100);
    decimal[at + 2] = static_cast<char>('0' + byte / 10 % 10);
    decimal[at + 3] = static_cast<char>('0' + byte % 10);
  }
  return wire::name_from_text({decimal.data(), text.size()}, out);
}

bool is_unnamed(std::string_view text) {
  return same_ignoring_case(text, "unknown");
}

}  // namespace

std::optional<uint16_t> parse_code(std::string_view text) {
  if (text.empty() || !is_digit(text[0])) return std::nullopt;
  if (take(text, "0x")) return parse_hex(text);
  return to_uint16(parse_whole(text));
}

std::optional<uint16_t> parse_hex(std::string_view text) {
  uint16_t code = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), code, 16);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(code)
                                                                  : std::nullopt;
}

std::optional<uint16_t> parse_unusual_type(std::string_view text) {
  if (const std::optional<uint16_t> code = parse_code(text)) return code;
  if (const std::optional<uint16_t> code = wire::type_from_text(text)) return code;
  return is_unnamed(text) ? std::optional(kUnnamedCode) : std::nullopt;
}

std::optional<uint16_t> parse_unusual_class(std::string_view text) {
  if (const std::optional<uint16_t> code = parse_code(text)) return code;
  if (const std::optional<uint16_t> code = wire::class_from_text(text)) return code;
  return is_unnamed(text) ? std::optional(kUnnamedCode) : std::nullopt;
}

std::optional<uint16_t> parse_unusual_rcode(std::string_view text) {
  // RFC 1035 §4.1.1's words, and Wireshark's, without case or punctuation.
  constexpr auto kSpellings =
      std::to_array<std::pair<std::string_view, uint16_t>>({{"noerror", 0},
                                                            {"nodata", 0},
                                                            {"formaterror", 1},
                                                            {"serverfailure", 2},
                                                            {"nameerror", 3},
                                                            {"nosuchname", 3},
                                                            {"nonexistentdomain", 3},
                                                            {"notimplemented", 4},
                                                            {"queryrefused", 5},
                                                            {"unknown", kUnnamedRcode}});
  if (text.empty()) return std::nullopt;
  if (const std::optional<uint16_t> code = parse_code(text)) return code;
  if (const std::optional<uint16_t> code = wire::rcode_from_text(text)) return code;
  const std::string plain = letters_and_digits(text);
  for (const auto& [spelling, code] : kSpellings) {
    if (plain == spelling) return code;
  }
  return std::nullopt;
}

std::optional<bool> parse_truth(std::string_view text) {
  if (const std::optional<uint16_t> code = parse_code(text); code && *code <= 1) return *code == 1;
  for (const std::string_view yes : {"t", "true", "yes"}) {
    if (same_ignoring_case(text, yes)) return true;
  }
  for (const std::string_view no : {"f", "false", "no"}) {
    if (same_ignoring_case(text, no)) return false;
  }
  return std::nullopt;
}

std::optional<double> parse_seconds(std::string_view text, double unit_seconds) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>(
      {{"s", 1}, {"ms", 1e-3}, {"µs", 1e-6}, {"us", 1e-6}, {"ns", 1e-9}});
  double count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc()) return std::nullopt;
  const std::string_view unit = trim(text.substr(end - text.data()));
  if (unit.empty()) return count * unit_seconds;
  for (const auto& [name, seconds] : kUnits) {
    if (unit == name) return count * seconds;
  }
  return std::nullopt;
}

std::optional<Endpoint> parse_endpoint(std::string_view text) {
  const size_t colon = find_last(text, ":");
  const bool has_port = colon != kNotFound && colon != 0 &&
                        (text[colon - 1] == ']' || !contains(text.substr(0, colon), ':'));
  const std::optional<Address> address = parse_address(has_port ? text.substr(0, colon) : text);
  if (!address) return std::nullopt;
  return Endpoint{*address,
                  to_number<uint16_t>(has_port ? text.substr(colon + 1) : "").value_or(0)};
}

[[gnu::flatten]] std::optional<Address> parse_address(std::string_view text) {
  const std::optional<uint32_t> ipv4 = parse_ipv4(text);
  if (!ipv4) return parse_ipv6(text);
  std::array<uint8_t, 4> bytes{};
  put_be32(bytes.data(), *ipv4);
  return Address::from_bytes(bytes);
}

[[gnu::flatten]] std::optional<wire::Name> parse_name(std::string_view text,
                                                      wire::NameBuffer& out) {
  const std::string_view labels(text.data(), text.size() - (text.ends_with('.') ? 1 : 0));
  if (labels.size() + 2 > out.size()) return parse_unusual_name(text, out);
  // Copy the text whole, then turn each dot into the length of the label after it.
  put_bytes(&out[1], as_bytes(labels));
  size_t label = 0;
  size_t faults = 0;  // above `kMaxLabelSize` if a label is empty or too long
  const auto end_label = [&](size_t end) {
    faults |= (end - label) | (end - label - 1);
    out[label] = static_cast<uint8_t>(end - label);
    label = end + 1;
  };
  for_each_match(labels, is('.'), end_label);
  end_label(labels.size());
  out[label] = 0;
  if (faults > wire::kMaxLabelSize || contains(labels, '\\') || labels.starts_with('<'))
    return parse_unusual_name(text, out);
  return wire::Name({out.data(), label + 1});
}

std::optional<wire::ClientSubnet> parse_subnet(std::string_view text) {
  const std::optional<Address> address = parse_address(take_until(text, '/'));
  const std::optional<uint8_t> source = to_number<uint8_t>(take_until(text, '/'));
  if (!address || !source) return std::nullopt;
  const auto bits = static_cast<uint8_t>(8 * address->bytes().size());
  wire::ClientSubnet subnet{
      .family = address->is_ipv4() ? wire::ClientSubnet::kIpv4 : wire::ClientSubnet::kIpv6,
      .source_prefix = bits,
      .scope_prefix = std::min(bits, to_number<uint8_t>(text).value_or(0))};
  put_bytes(subnet.address.data(), address->bytes());
  return subnet.cut_to(*source);
}

[[gnu::flatten]] uint16_t parse_flags(std::string_view list) {
  uint16_t flags = 0;
  while (!list.empty()) {
    const std::string_view word = take_until(list, ',');
#pragma GCC unroll 8
    for (const auto& [name, bit] : kFlagNames) flags |= word == name ? bit : 0;
  }
  return flags;
}

}  // namespace dnscachesim::formats::log
