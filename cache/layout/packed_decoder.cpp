#include "cache/layout/packed_decoder.h"

#include "cache/wire/message.h"

namespace dnscachesim::cache::packed {

Bytes Decoder::take_data_with_names(wire::DataShape shape) {
  scratch_.resize(wire::kMaxMessageSize + 2 * wire::kMaxNameSize);
  const uint8_t* first = at_;
  uint8_t* out = put_bytes(scratch_.data(), take(wire::first_name_offset(shape, at_)));
  for (int i = 0; i < shape.names; ++i) out = take_name(out);
  data_size_ += static_cast<size_t>(at_ - first);
  const Bytes tail =
      take(shape.tail == wire::DataShape::kAnyTail ? take_varint(at_)
                                                   : static_cast<uint32_t>(shape.tail));
  data_size_ += tail.size();
  return {scratch_.data(), put_bytes(out, tail)};
}

uint8_t* Decoder::take_name(uint8_t* out) {
  const uint8_t* end = nullptr;  // of the name as stored: after its first pointer, or its root
  const uint8_t* label = at_;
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
  at_ = end != nullptr ? end : label + 1;
  *out++ = 0;
  return out;
}

}  // namespace dnscachesim::cache::packed
