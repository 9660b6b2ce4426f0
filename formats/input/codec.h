// The compression formats that inputs may have, behind one streaming call.
#pragma once

#include <memory>

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

/// The largest history that a decompressor may keep: enough for `zstd --long` and `xz -9`.
constexpr size_t kMaxDecompressionWindow = size_t{128} << 20;

class Codec {
 public:
  enum class Status : uint8_t { kInsidePart, kPartEnded, kCorrupt, kWindowTooLarge };

  /// Enough bytes to recognise any format by.
  static constexpr size_t kMagicSize = 6;

  /// Null if `start` is not the start of a compressed stream.
  static std::unique_ptr<Codec> for_stream(Bytes start);

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  /// Advances both spans. After `kPartEnded` it is ready for another, concatenated part.
  virtual Status run(Bytes& in, std::span<uint8_t>& out) = 0;
  virtual const char* name() const = 0;
};

}  // namespace dnscachesim::formats
