#include "cache/wire/name.h"

#include <algorithm>

namespace dnscachesim::wire {
namespace {

// Label lengths are at most 63, below 'A', so a name can be folded without finding its labels.
uint8_t fold_byte(uint8_t byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<uint8_t>(byte | 0x20) : byte;
}

// The compiler maps this type to SSE2 or NEON, and to plain integers where there is neither.
using Lanes = uint8_t __attribute__((vector_size(16)));

Lanes fold_lanes(Lanes bytes) {
  return bytes | (static_cast<Lanes>(bytes - 'A' < 26) & 0x20);
}

// Folds `size` >= `kWidth` bytes; the last step overlaps the one before.
template <size_t kWidth>
void fold_in_steps(const uint8_t* in, size_t size, uint8_t* out) {
  const auto fold_at = [&](size_t offset) {
    Lanes lanes{};
    std::memcpy(&lanes, in + offset, kWidth);
    lanes = fold_lanes(lanes);
    std::memcpy(out + offset, &lanes, kWidth);
  };
  for (size_t offset = 0; offset + kWidth < size; offset += kWidth) fold_at(offset);
  fold_at(size - kWidth);
}

void append_escaped(std::string& text, uint8_t byte) {
  if (byte <= ' ' || byte > '~') {
    text += {'\\', static_cast<char>('0' + byte / 100), static_cast<char>('0' + byte / 10 % 10),
             static_cast<char>('0' + byte % 10)};
    return;
  }
  if (byte == '.' || byte == '\\') text += '\\';
  text += static_cast<char>(byte);
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// Consumes what follows a backslash: one character or three digits (RFC 1035 §5.1).
std::optional<uint8_t> take_escape(std::string_view& text) {
  if (text.empty()) return std::nullopt;
  if (!is_digit(text[0])) {
    const auto byte = static_cast<uint8_t>(text[0]);
    text.remove_prefix(1);
    return byte;
  }
  if (text.size() < 3 || !is_digit(text[1]) || !is_digit(text[2])) return std::nullopt;
  const int value = (text[0] - '0') * 100 + (text[1] - '0') * 10 + (text[2] - '0');
  text.remove_prefix(3);
  if (value > 255) return std::nullopt;
  return static_cast<uint8_t>(value);
}

}  // namespace

Name CompressedName::expand(uint8_t* out) const {
  uint8_t* end = out;
  for (const uint8_t* at = first_; *at != 0;) {
    const uint8_t* part = *at >= kPointerMark ? message_ + (load_be16(at) & kMaxPointerTarget) : at;
    for (at = part; *at - 1U < kMaxLabelSize;) at += size_t{1} + *at;
    end = put_bytes(end, {part, at});
  }
  *end++ = 0;
  return Name({out, end});
}

Name fold_case(Name name, uint8_t* out) {
  if (name.size() >= 16) {
    fold_in_steps<16>(name.data(), name.size(), out);
  } else if (name.size() >= 8) {
    fold_in_steps<8>(name.data(), name.size(), out);
  } else {
    std::ranges::transform(name.bytes(), out, fold_byte);
  }
  return Name({out, name.size()});
}

bool equal_ignoring_case(Name a, Name b) {
  return a == b || std::ranges::equal(a.bytes(), b.bytes(), {}, fold_byte, fold_byte);
}

std::string to_text(Name name) {
  if (name.is_root()) return ".";
  std::string text;
  for (; !name.is_root(); name = name.parent()) {
    for (const uint8_t byte : name.first_label()) append_escaped(text, byte);
    text += '.';
  }
  return text;
}

std::optional<Name> name_from_text(std::string_view text, NameBuffer& out) {
  if (text.empty()) return std::nullopt;
  if (text == ".") text = {};
  size_t size = 0;
  while (!text.empty()) {
    const size_t length_at = size++;
    while (!text.empty() && text[0] != '.') {
      std::optional<uint8_t> byte = static_cast<uint8_t>(text[0]);
      text.remove_prefix(1);
      if (byte == '\\') byte = take_escape(text);
      if (!byte || size + 1 >= kMaxNameSize) return std::nullopt;
      out[size++] = *byte;
    }
    const size_t length = size - length_at - 1;
    if (length == 0 || length > kMaxLabelSize) return std::nullopt;
    out[length_at] = static_cast<uint8_t>(length);
    if (!text.empty()) text.remove_prefix(1);
  }
  out[size++] = 0;
  return Name({out.data(), size});
}

}  // namespace dnscachesim::wire
