#include "formats/log/fields.h"

#include <arpa/inet.h>

#include <bit>
#include <cmath>

#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kMaxStringSize = 255;

// Several times faster than inet_pton, and nearly every line has one.
std::optional<Address> parse_ipv4(std::string_view text) {
  uint32_t bits = 0;
  size_t at = 0;
  for (int i = 0; i < 4; ++i) {
    if (i > 0 && (at == text.size() || text[at++] != '.')) return std::nullopt;
    const size_t first = at;
    uint32_t octet = 0;
    while (at < text.size() && at < first + 3 && is_digit(text[at])) {
      octet = octet * 10 + static_cast<uint32_t>(text[at++] - '0');
    }
    if (at == first || octet > 255) return std::nullopt;
    bits = bits << 8 | octet;
  }
  if (at != text.size()) return std::nullopt;
  // Stored in one piece, since copying what was stored in several stalls the processor.
  using Words = uint32_t __attribute__((vector_size(16)));
  return std::bit_cast<Address>(Words{0, 0, htonl(0xFFFF), htonl(bits)});
}

std::optional<wire::Name> parse_escaped_name(std::string_view text, wire::NameBuffer& out) {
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

void append(std::vector<uint8_t>& out, Bytes bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void append_strings(std::vector<uint8_t>& out, std::string_view text) {
  do {
    const std::string_view string = text.substr(0, kMaxStringSize);
    out.push_back(static_cast<uint8_t>(string.size()));
    append(out, as_bytes(string));
    text.remove_prefix(string.size());
  } while (!text.empty());
}

// Either bare text, or strings in quotes.
void append_text(std::vector<uint8_t>& out, std::string_view text) {
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) {
    append_strings(out, text);
    return;
  }
  while (take(text, "\"")) {
    size_t size = 0;
    while (size < text.size() && text[size] != '"') size += text[size] == '\\' ? 2 : 1;
    append_strings(out, text.substr(0, size));
    text = trim(text.substr(std::min(size + 1, text.size())));
  }
}

bool append_by_shape(std::vector<uint8_t>& out, wire::DataShape shape, std::string_view text) {
  if (shape.names == 0 || shape.strings != 0 || shape.tail == wire::DataShape::kAnyTail) {
    return false;
  }
  const bool has_numbers = contains(text, " ");
  out.resize(shape.head);
  for (size_t at = 0; has_numbers && at < shape.head; at += 2) {
    const std::optional<uint16_t> number = to_number<uint16_t>(take_word(text));
    if (!number) return false;
    put_be16(&out[at], *number);
  }
  for (int i = 0; i < shape.names; ++i) {
    wire::NameBuffer buffer;
    const std::optional<wire::Name> name = parse_name(take_word(text), buffer);
    if (!name) return false;
    append(out, name->bytes());
  }
  for (int at = 0; at < shape.tail; at += 4) {
    const std::optional<uint32_t> number = to_number<uint32_t>(take_word(text));
    if (!number) return false;
    out.resize(out.size() + 4);
    put_be32(&out[out.size() - 4], *number);
  }
  return true;
}

}  // namespace

std::optional<Address> parse_address(std::string_view text) {
  if (text.find(':') == kNotFound) return parse_ipv4(text);
  if (take(text, "[") && text.ends_with(']')) text.remove_suffix(1);
  return Address::from_text(text.substr(0, text.find('%')));
}

std::optional<wire::Name> parse_name(std::string_view text, wire::NameBuffer& out) {
  if (text == "." || text.find('\\') != kNotFound) return parse_escaped_name(text, out);
  if (text.ends_with('.')) text.remove_suffix(1);
  if (text.size() + 2 > out.size()) return std::nullopt;
  // Copy the text whole, then turn each dot into the length of the label after it.
  put_bytes(&out[1], as_bytes(text));
  for (size_t label = 0; label <= text.size();) {
    const size_t size = std::min(text.find('.', label), text.size()) - label;
    if (size == 0 || size > wire::kMaxLabelSize) return std::nullopt;
    out[label] = static_cast<uint8_t>(size);
    label += size + 1;
  }
  out[text.size() + 1] = 0;
  return wire::Name({out.data(), text.size() + 2});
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

Transport parse_transport(std::string_view text) {
  if (text.empty() || text == "-") return Transport::kUnknown;
  return same_ignoring_case(text, "udp") ? Transport::kUdp : Transport::kStream;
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

std::optional<uint32_t> parse_ttl(std::string_view text) {
  const size_t point = text.find_first_of(".,");
  if (point == kNotFound || text.find_first_not_of('0', point + 1) == kNotFound) {
    if (const auto seconds = to_number<uint32_t>(text.substr(0, point))) return seconds;
  }
  const std::optional<double> seconds = to_number<double>(text);
  return seconds ? ttl_from_number(*seconds) : std::nullopt;
}

std::optional<uint32_t> ttl_from_number(double seconds) {
  if (!(seconds >= 0 && seconds <= UINT32_MAX) || seconds != std::floor(seconds)) {
    return std::nullopt;
  }
  return static_cast<uint32_t>(seconds);
}

void parse_record_data(uint16_t type, std::string_view text, std::vector<uint8_t>& out) {
  out.clear();
  if (text.empty()) return;
  if (type == wire::type::kA || type == wire::type::kAaaa) {
    const std::optional<Address> address = parse_address(text);
    if (address && type == wire::type::kAaaa) append(out, address->octets);
    if (address && type == wire::type::kA && address->is_ipv4()) append(out, address->bytes());
  } else if (type == wire::type::kTxt) {
    append_text(out, text);
  } else if (!append_by_shape(out, wire::shape_of(type), text)) {
    out.clear();
  }
}

}  // namespace dnscachesim::formats::log
