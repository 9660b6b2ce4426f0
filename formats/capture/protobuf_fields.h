// Walks the fields of a protobuf message. Throws `protozero::exception` if it is malformed.
#pragma once

#include <protozero/pbf_reader.hpp>

#include "cache/base/bytes.h"

namespace dnscachesim::formats::protobuf {

/// A field's number and wire type, as they stand before its value.
using Tag = uint32_t;

constexpr Tag number(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}
constexpr Tag fixed32(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::fixed32);
}
constexpr Tag blob(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

/// Reads values like a `pbf_reader`, but looks only for the tag that it is told to expect.
class ExpectantReader {
 public:
  explicit ExpectantReader(Bytes bytes) : at_(as_text(bytes).data()), end_(at_ + bytes.size()) {}

  template <Tag kTag>
  bool take_tag() {
    static_assert(kTag < 0x80, "the tag must be one byte");
    if (at_ == end_ || *at_ != char{kTag}) return false;
    ++at_;
    return true;
  }

  uint64_t get_uint64() { return protozero::decode_varint(&at_, end_); }
  protozero::data_view get_view() { return take(static_cast<uint32_t>(get_uint64())); }
  uint32_t get_fixed32() {
    return __builtin_bswap32(load_be32(reinterpret_cast<const uint8_t*>(take(4).data())));
  }

  protozero::pbf_reader rest() const { return {at_, static_cast<size_t>(end_ - at_)}; }

 private:
  protozero::data_view take(size_t size) {
    if (size > static_cast<size_t>(end_ - at_)) throw protozero::end_of_buffer_exception();
    at_ += size;
    return {at_ - size, size};
  }

  const char* at_;
  const char* end_;
};

template <typename Reader>
Bytes get_bytes(Reader& reader) {
  const protozero::data_view view = reader.get_view();
  return as_bytes({view.data(), view.size()});
}

/// Calls `read(tag, reader)` for each field. It gets the value and returns true, as it must for
/// `kUsual`, or returns false to skip the field. Writers put fields in the order of their numbers,
/// so the usual ones are tried in turn first, which takes half as long as dispatching on each tag.
template <Tag... kUsual, typename Read>
void for_each_field(Bytes message, Read read) {
  ExpectantReader usual(message);
  (static_cast<void>(usual.take_tag<kUsual>() && read(kUsual, usual)), ...);
  for (protozero::pbf_reader reader = usual.rest(); reader.next();) {
    if (!read(reader.tag_and_type(), reader)) reader.skip();
  }
}

}  // namespace dnscachesim::formats::protobuf
