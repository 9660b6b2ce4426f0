// Pi-hole's long-term database, through SQLite.
#pragma once

#include <memory>

#include "formats/input/byte_stream.h"
#include "formats/reader.h"

namespace dnscachesim::formats {

/// Null unless `stream` starts as an SQLite database. That is then opened by its name, read-only.
/// Throws if it is not Pi-hole's. All three arguments must outlive the reader.
std::unique_ptr<Reader> open_pihole_database(ByteStream& stream, const ReadOptions& options,
                                             ReadLog& log);

}  // namespace dnscachesim::formats
