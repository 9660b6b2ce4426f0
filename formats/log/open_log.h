#pragma once

#include <memory>

#include "formats/input/byte_stream.h"
#include "formats/reader.h"

namespace dnscachesim::formats {

/// A reader for the query log in `stream`, or null if it holds none. Throws if it nearly is one,
/// saying what is amiss. All three arguments must outlive the reader.
std::unique_ptr<Reader> open_log(ByteStream& stream, const ReadOptions& options, ReadLog& log);

}  // namespace dnscachesim::formats
