// Streaming compression in the formats that the readers take.
#pragma once

#include <memory>
#include <string_view>

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

class Compressor {
 public:
  /// The least room that `step` needs.
  static constexpr size_t kMinRoom = size_t{1} << 18;

  virtual ~Compressor() = default;

  /// Moves both spans past what it reads and writes. Empty `input` asks it to end the stream;
  /// it returns true once it has.
  virtual bool step(Bytes& input, std::span<uint8_t>& room) = 0;
};

/// For a name that ends in .zst, .gz, .xz, .lz4 or .bz2, in any letter case; else null.
std::unique_ptr<Compressor> compressor_for(std::string_view file_name);

/// `file_name` less such an ending.
std::string_view without_compression_extension(std::string_view file_name);

/// Whether `file_name` ends in `extension`, which is in lower case, ignoring letter case.
bool has_extension(std::string_view file_name, std::string_view extension);

}  // namespace dnscachesim::formats
