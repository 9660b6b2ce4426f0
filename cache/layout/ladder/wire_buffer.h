// All the records of an entry in one exact allocation, each as
//
//   | data length: 2 | type: 2 | class: 2 | TTL: 4 | owner, or 0xC0 for the question's | data |
#pragma once

#include <utility>

#include "cache/layout/ladder/records.h"

namespace dnscachesim::cache::ladder {

class WireBuffer {
 public:
  WireBuffer(const Workshop& shop, std::span<const wire::Record> records)
      : bytes_(shop.heap, encode(shop, records)), offsets_(records) {}

  template <typename Visitor>
  void for_each(const Reading& reading, Visitor visit) const {
    const Bytes bytes = bytes_.items();
    size_t index = 0;
    for (const uint8_t* at = bytes.data(); at != bytes.data() + bytes.size();) {
      const size_t data_size = take_length(at);
      const uint8_t* owner = at + kFieldsSize;
      const bool is_elided = *owner == kElided;
      const wire::Name name = is_elided ? reading.question : wire::Name::at(owner);
      const Bytes data(owner + (is_elided ? 1 : name.size()), data_size);
      visit({name, load_be16(at), load_be16(at + 2), load_be32(at + 4),
             offsets_.section_of(index++), data},
            is_elided);
      at = data.data() + data.size();
    }
  }

  void visit_blocks(BlockVisitor& visit) const { bytes_.visit_blocks(visit); }

 private:
  static constexpr size_t kFieldsSize = 8;
  static constexpr uint8_t kElided = wire::kPointerMark;
  // Expanded names can take data past 16 bits. This length is followed by what remains of it.
  static constexpr size_t kLongData = 0xFFFF;

  static Bytes encode(const Workshop& shop, std::span<const wire::Record> records) {
    size_t used = 0;
    for (const wire::Record& record : records) {
      const size_t most = used + 4 + kFieldsSize + record.owner.size() + record.data.size();
      if (shop.scratch.size() < most) shop.scratch.resize(2 * most);
      uint8_t* out = put_length(&shop.scratch[used], record.data.size());
      out = put_be32(put_be16(put_be16(out, record.type), record.rclass), record.ttl);
      if (record.owner == shop.question) {
        *out++ = kElided;
      } else {
        out = put_bytes(out, record.owner.bytes());
      }
      used = static_cast<size_t>(put_bytes(out, record.data) - shop.scratch.data());
    }
    return {shop.scratch.data(), used};
  }

  static uint8_t* put_length(uint8_t* out, size_t length) {
    if (length < kLongData) return put_be16(out, static_cast<uint16_t>(length));
    return put_be16(put_be16(out, kLongData), static_cast<uint16_t>(length - kLongData));
  }

  static size_t take_length(const uint8_t*& at) {
    const size_t length = load_be16(std::exchange(at, at + 2));
    return length < kLongData ? length : length + load_be16(std::exchange(at, at + 2));
  }

  Slice<uint8_t> bytes_;
  SectionOffsets offsets_;
};

}  // namespace dnscachesim::cache::ladder
