#include "formats/log/record_text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kMaxStringSize = 255;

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
  const bool has_numbers = contains(text, ' ');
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

Bytes RecordText::to_wire(const LoggedRecord& record) {
  if (record.data.empty()) return {};
  if (record.type == wire::type::kA || record.type == wire::type::kAaaa) {
    address_ = record.address ? record.address : parse_address(record.data);
    if (address_ && record.type == wire::type::kAaaa) return address_->octets;
    return address_ && address_->is_ipv4() ? address_->bytes() : Bytes();
  }
  data_.clear();
  if (record.type == wire::type::kTxt) {
    append_text(data_, record.data);
  } else if (!append_by_shape(data_, wire::shape_of(record.type), record.data)) {
    return {};
  }
  return data_;
}

}  // namespace dnscachesim::formats::log
