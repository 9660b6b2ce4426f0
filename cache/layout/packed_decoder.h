#pragma once

#include <utility>
#include <vector>

#include "cache/key.h"
#include "cache/layout/packed_format.h"

namespace dnscachesim::cache::packed {

/// Reads one entry in the format of packed_format.h, for a sink with `ResponseWriter`'s `start`,
/// `add`, `add_for_question` and `add_error`.
class Decoder {
 public:
  /// `scratch` takes record data whose names have to be expanded.
  Decoder(const uint8_t* entry, std::vector<uint8_t>& scratch)
      : entry_(entry), key_(decode_key(entry)), at_(key_.end), scratch_(scratch) {}

  template <typename Sink>
  void read(uint32_t least_ttl, Sink& sink) {
    bool is_last = false;
    if ((*at_ & kCountMask) == 0) {
      is_last = (*at_++ & kLast) != 0;
      read_status(sink);
    } else {
      sink.start(wire::rcode::kNoError, false);
    }
    while (!is_last) {
      is_last = (*at_ & kLast) != 0;
      read_run(least_ttl, sink);
    }
  }

  const KeyFields& question() const { return key_.fields; }
  size_t key_size() const { return static_cast<size_t>(key_.end - entry_); }
  /// These two count what has been read. Data is as stored, without its lengths.
  size_t size() const { return static_cast<size_t>(at_ - entry_); }
  size_t data_size() const { return data_size_; }

 private:
  template <typename Sink>
  void read_status(Sink& sink) {
    const uint32_t status = take_varint(at_);
    sink.start(static_cast<uint16_t>(status >> 1), (status & 1) != 0);
    for (uint32_t errors = take_varint(at_); errors > 0; --errors) {
      const auto code = static_cast<uint16_t>(take_varint(at_));
      sink.add_error({code, take(take_varint(at_))});
    }
  }

  template <typename Sink>
  void read_run(uint32_t least_ttl, Sink& sink) {
    const uint8_t first = *at_++;
    const uint8_t details = (first & kHasDetails) != 0 ? *at_++ : 0;
    wire::NameBuffer owner;
    wire::Record record{.type = key_.fields.type,
                        .rclass = key_.fields.rclass,
                        .ttl = least_ttl,
                        .section = static_cast<wire::Section>(details & kSectionMask)};
    if ((details & kHasOwner) != 0)
      record.owner = wire::Name({owner.data(), take_name(owner.data())});
    if ((details & kHasType) != 0) record.type = static_cast<uint16_t>(take_varint(at_));
    if ((details & kHasClass) != 0) record.rclass = static_cast<uint16_t>(take_varint(at_));
    if ((details & kHasTtl) != 0) record.ttl += take_varint(at_);

    for (int count = first & kCountMask; count > 0; --count) {
      record.data = take_data(record.type, (details & kRaw) != 0);
      if ((details & kHasOwner) != 0) {
        sink.add(record);
      } else {
        sink.add_for_question(record);
      }
    }
  }

  Bytes take(size_t size) { return {std::exchange(at_, at_ + size), size}; }

  Bytes take_data(uint16_t type, bool is_raw) {
    const wire::DataShape shape = wire::shape_of(type);
    if (!is_raw && shape.names != 0) return take_data_with_names(shape);
    const size_t size = is_raw || address_size(type) == 0 ? take_varint(at_) : address_size(type);
    data_size_ += size;
    return take(size);
  }

  Bytes take_data_with_names(wire::DataShape shape);
  /// Returns the end of the name that it wrote to `out`.
  uint8_t* take_name(uint8_t* out);

  const uint8_t* entry_;
  DecodedKey key_;
  const uint8_t* at_;
  size_t data_size_ = 0;
  std::vector<uint8_t>& scratch_;
};

}  // namespace dnscachesim::cache::packed
