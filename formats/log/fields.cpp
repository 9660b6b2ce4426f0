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

}  // namespace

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
  if (faults > wire::kMaxLabelSize || contains(labels, '\\')) return parse_unusual_name(text, out);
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

uint16_t flag_named(std::string_view name) {
  if (name.size() != 2) return 0;
  const std::array lower{to_lower(name[0]), to_lower(name[1])};
  name = {lower.data(), lower.size()};
  if (name == "qr") return wire::flag::kResponse;
  if (name == "rd") return wire::flag::kRecursionDesired;
  if (name == "ra") return wire::flag::kRecursionAvailable;
  if (name == "aa") return wire::flag::kAuthoritative;
  if (name == "tc") return wire::flag::kTruncated;
  if (name == "ad") return wire::flag::kAuthenticData;
  return name == "cd" ? wire::flag::kCheckingDisabled : 0;
}

}  // namespace dnscachesim::formats::log
