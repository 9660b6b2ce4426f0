#pragma once

#include "formats/input/byte_stream.h"

namespace dnscachesim::formats {

/// What `stream` holds once decompressed, or `stream` itself if it is not compressed.
ByteStream decompressed(ByteStream stream);

}  // namespace dnscachesim::formats
