// One run of bytes for the key and the records, in the format of runs/format.h. Its spelling is
// close to the wire's:
//
//   key      as in key.h
//   data     an address bare; else a varint length, and the bytes
//   name     labels, ending in 0 for the root or in a pointer to an earlier name of the entry
//   pointer  0x40 + offset for offsets below 128, else two bytes as in RFC 1035 §4.1.4
#include "cache/layout/runs/run_layout.h"
#include "cache/layout/runs/suffixes.h"

namespace dnscachesim::cache {
namespace {

using runs::Cursor;

constexpr uint8_t kShortPointer = 0x40;
constexpr size_t kShortPointerRange = 128;

class PackedWriter {
 public:
  uint8_t* put_key(uint8_t* out, const Key& key) {
    entry_ = out;
    question_ = key.name();
    suffixes_.clear();
    return put_bytes(out, key.bytes());
  }

  uint8_t* put_name(uint8_t* out, wire::Name name) {
    if (suffixes_.size() == 0) remember(question_, question_.size() - 1, 0);
    const auto [labels, suffix] = suffixes_.split(name);
    remember(name, labels.size(), static_cast<size_t>(out - entry_));
    out = put_bytes(out, labels);
    if (suffix && offsets_[*suffix] >= kShortPointerRange)
      return put_be16(out, wire::kPointerMark << 8 | offsets_[*suffix]);
    *out = suffix ? static_cast<uint8_t>(kShortPointer + offsets_[*suffix]) : 0;
    return out + 1;
  }

  static uint8_t* put_data(uint8_t* out, uint16_t type, Bytes data) {
    return wire::address_size(type) != 0 ? put_bytes(out, data) : runs::put_sized(out, data);
  }
  static uint8_t* put_tail(uint8_t* out, uint16_t type, Bytes tail) {
    return runs::put_tail(out, wire::shape_of(type), tail);
  }

 private:
  static constexpr size_t kMaxSuffixes = 1024;  // bounds the search in answers of many names

  // The first `size` bytes of `name` stand at `offset`.
  void remember(wire::Name name, size_t size, size_t offset) {
    if (offset > wire::kMaxPointerTarget) return;
    size_t number = suffixes_.size();
    suffixes_.add(name, std::min(size, wire::kMaxPointerTarget + 1 - offset));
    for (; number < suffixes_.size(); ++number)
      offsets_[number] = static_cast<uint16_t>(offset + name.size() - suffixes_[number].size());
  }

  const uint8_t* entry_ = nullptr;
  wire::Name question_;
  runs::Suffixes suffixes_{kMaxSuffixes};
  std::array<uint16_t, kMaxSuffixes> offsets_{};
};

class PackedReader {
 public:
  // No key is a prefix of another, and the arena lets this read past a shorter entry.
  static bool starts_with(const uint8_t* in, const Key& key) {
    return same_bytes({in, key.bytes().size()}, key.bytes());
  }

  KeyFields take_key(Cursor& in) {
    entry_ = in.at;
    const DecodedKey key = decode_key(in.at);
    in.at = key.end;
    return key.fields;
  }

  uint8_t* take_name(Cursor& in, uint8_t* out) const {
    const uint8_t* end = nullptr;  // of the name as stored: after its first pointer, or its root
    const uint8_t* label = in.at;
    while (*label != 0) {
      if (*label < kShortPointer) {
        out = put_bytes(out, {label, size_t{1} + *label});
        label += 1 + *label;
        continue;
      }
      const bool is_short = *label < wire::kPointerMark;
      if (end == nullptr) end = label + (is_short ? 1 : 2);
      label =
          entry_ + (is_short ? *label - kShortPointer : load_be16(label) & wire::kMaxPointerTarget);
    }
    in.at = end != nullptr ? end : label + 1;
    *out++ = 0;
    return out;
  }

  static Bytes take_data(Cursor& in, uint16_t type, uint8_t* /*scratch*/) {
    const size_t size = wire::address_size(type);
    return in.take(size != 0 ? size : in.take_length());
  }
  static uint8_t* take_tail(Cursor& in, uint16_t type, uint8_t* out) {
    return put_bytes(out, in.take_tail(wire::shape_of(type)));
  }

 private:
  const uint8_t* entry_ = nullptr;
};

class Packed final : public runs::RunLayout<PackedWriter, PackedReader> {
 public:
  Key key(const uint8_t* body, KeyBuffer& /*scratch*/) const override { return Key::at(body); }
};

}  // namespace

std::unique_ptr<Layout> make_packed() {
  return std::make_unique<Packed>();
}

}  // namespace dnscachesim::cache
