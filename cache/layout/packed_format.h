// The bytes of a `packed` entry. Whatever the key already says is left out.
//
//   entry    | key | status? | run... |
//   status   | l 0 000000 | varint: rcode, AD | varint: errors | (code, varint length, text)... |
//   run      | l d cccccc | details? | owner? | type? | class? | TTL? | data, c times |
//   details  | 0 raw ttl class type owner section section |
//
// A run is up to 63 records that share owner, type, class, section and TTL. `l` marks the last
// part, and `d` says that details follow. Without them the run is the answer to the question, with
// the entry's least TTL, so a typical entry spends one byte on all of this. A TTL is stored as its
// excess over the least. Without a status the rcode is NOERROR.
//
//   data     address: bare | with names: head, names, [varint length] tail | else: varint length,
//   bytes name     labels, ending in 0 for the root or in a pointer to an earlier name of the entry
//   pointer  0x40 + offset for offsets below 128, else two bytes as in RFC 1035 §4.1.4
#pragma once

#include "cache/wire/record.h"

namespace dnscachesim::cache::packed {

constexpr uint8_t kLast = 0x80;
constexpr uint8_t kHasDetails = 0x40;
constexpr uint8_t kCountMask = 0x3F;

constexpr uint8_t kSectionMask = 0x03;
constexpr uint8_t kHasOwner = 0x04;
constexpr uint8_t kHasType = 0x08;
constexpr uint8_t kHasClass = 0x10;
constexpr uint8_t kHasTtl = 0x20;
constexpr uint8_t kRaw = 0x40;  ///< the data does not have its type's usual form

constexpr uint8_t kShortPointer = 0x40;
constexpr size_t kShortPointerRange = 128;

using wire::address_size;

/// Seven bits a byte, lowest first.
inline uint8_t* put_varint(uint8_t* out, size_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
  *out++ = static_cast<uint8_t>(value);
  return out;
}

inline uint32_t take_varint(const uint8_t*& at) {
  uint32_t value = 0;
  for (int shift = 0;; shift += 7) {
    value |= uint32_t{*at & 0x7FU} << shift;
    if (*at++ < 0x80) return value;
  }
}

}  // namespace dnscachesim::cache::packed
