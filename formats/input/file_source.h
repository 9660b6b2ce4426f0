#pragma once

#include "formats/input/byte_stream.h"
#include "formats/input/control.h"

namespace dnscachesim::formats {

/// The bytes of a file or pipe as they are stored; "-" is standard input. Large files are mapped a
/// window at a time. `control` outlives the stream and its blocks. Throws `std::system_error`.
ByteStream open_file(const std::string& path, ReadControl& control,
                     Buffers buffers = Buffers::kAmple);

}  // namespace dnscachesim::formats
