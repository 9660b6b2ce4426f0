#include "cache/wire/record.h"

namespace dnscachesim::wire {

Bytes RawRecord::expand_data(uint8_t* out) const {
  if (!holds_names(type, data)) return data;
  const DataShape shape = shape_of(type);
  const uint8_t* at = data.data() + first_name_offset(shape, data.data());
  uint8_t* end = put_bytes(out, {data.data(), at});
  for (int i = 0; i < shape.names; ++i) {
    const Name name = CompressedName(message, at).expand(end);
    if (shape.compressible) fold_case(name, end);
    end += name.size();
    at = skip_name(at);
  }
  return {out, put_bytes(end, {at, data.data() + data.size()})};
}

}  // namespace dnscachesim::wire
