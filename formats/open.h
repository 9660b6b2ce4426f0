// Recognises an input by its content, and opens the reader for it.
#pragma once

#include <stdexcept>

#include "formats/capture/link.h"
#include "formats/input/byte_stream.h"

namespace dnscachesim::formats {

/// An input with no bytes, as a file has just after rotation.
struct EmptyInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Decompresses `stream` if need be. Throws if its format is unknown. `context` outlives the
/// reader.
std::unique_ptr<Reader> open_reader(ByteStream stream, ReadContext& context);

}  // namespace dnscachesim::formats
