#include "replay/trace/assumed/stand_ins.h"

#include <algorithm>

namespace dnscachesim::replay {

Bytes stand_in_data(uint16_t type, size_t index, uint32_t ttl, StandInBuffer& out) {
  const auto mark = static_cast<uint8_t>(index + 1);
  uint8_t* end = out.data();
  if (type == wire::type::kA) {
    end = put_be32(end, 0xC0000200 | mark);  // RFC 5737
  } else if (type == wire::type::kAaaa) {
    end = put_be32(std::fill_n(put_be32(end, 0x20010DB8), 8, 0), mark);  // RFC 3849
  } else if (const wire::DataShape shape = wire::shape_of(type); shape.names != 0) {
    end = std::fill_n(end, shape.head + shape.strings, 0);
    if (shape.head != 0) out[1] = mark;
    for (int i = 0; i < shape.names; ++i) end = put_bytes(end, as_bytes(kStandInName));
    if (shape.tail > 0) end = put_be32(std::fill_n(end, shape.tail - 4, 0), ttl);
  } else {
    *end++ = kStandInDataSize - 1;  // one character string, which suits TXT and is opaque elsewhere
    end = std::fill_n(end, kStandInDataSize - 2, 'x');
    *end++ = mark;
  }
  return {out.data(), end};
}

uint16_t stand_in_type(uint16_t qtype) {
  const bool is_meta =
      qtype == wire::type::kOpt || (qtype >= 128 && qtype <= 255);  // RFC 6895 §3.1
  return is_meta ? wire::type::kA : qtype;
}

}  // namespace dnscachesim::replay
