// Streaming compression in the formats that the readers take.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

/// Takes all of the bytes, or throws.
using Destination = std::function<void(Bytes)>;

class Compressor {
 public:
  Compressor() = default;
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  virtual ~Compressor() = default;

  virtual void write(Bytes bytes) = 0;
  /// Ends the stream. Without it the output is cut short.
  virtual void finish() = 0;
};

/// For a name that ends in .zst, .gz, .xz, .lz4 or .bz2, in any letter case; else null.
std::unique_ptr<Compressor> compressor_for(std::string_view file_name, Destination destination);

/// `file_name` less such an ending.
std::string_view without_compression_extension(std::string_view file_name);

/// Whether `file_name` ends in `extension`, which is in lower case, ignoring letter case.
bool has_extension(std::string_view file_name, std::string_view extension);

}  // namespace dnscachesim::formats
