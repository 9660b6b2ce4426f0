// What the readers of pcap, pcapng and dnstap files have in common.
#pragma once

#include "cache/base/preload.h"
#include "formats/capture/link.h"
#include "formats/input/byte_stream.h"

namespace dnscachesim::formats {

/// Reads integers that a file holds in its writer's byte order.
struct ByteOrder {
  bool swapped = false;

  uint16_t load16(const uint8_t* at) const {
    const auto value = load_native<uint16_t>(at);
    return swapped ? __builtin_bswap16(value) : value;
  }
  uint32_t load32(const uint8_t* at) const {
    const auto value = load_native<uint32_t>(at);
    return swapped ? __builtin_bswap32(value) : value;
  }
  uint64_t load64(const uint8_t* at) const {
    const auto value = load_native<uint64_t>(at);
    return swapped ? __builtin_bswap64(value) : value;
  }
};

class RecordReader : public Reader {
 protected:
  /// Both outlive the reader.
  RecordReader(ByteStream& stream, ReadContext& context) : stream_(stream), context_(context) {}

  /// Each record's place depends on the one before, and the processor's own prefetcher stops at the
  /// end of a page. Most records take one round, which leaves little to predict.
  static void preload_after(Bytes record) {
    for (size_t at = 0; at < record.size(); at += 4 * kCacheLine)
      preload_lines<4>(record.data(), kPreloadDistance + at);
  }

  /// Notes the file's first damage, at the current offset. Returns false, to end reading with.
  bool damaged(const std::string& what) {
    if (!damaged_) {
      context_.log.damage.push_back(stream_.name() + ": " + what + " at byte " +
                                    std::to_string(stream_.offset()));
    }
    damaged_ = true;
    return false;
  }

  /// For when the input has run out, which it should only between records. Returns false.
  bool ended() { return !stream_.available().empty() && damaged("the file is cut short"); }

  ByteStream& stream() { return stream_; }
  ReadContext& context() { return context_; }

 private:
  static constexpr size_t kPreloadDistance = 8192;

  ByteStream& stream_;
  ReadContext& context_;
  bool damaged_ = false;
};

/// Each returns null, having consumed nothing, if the stream is not in its format.
std::unique_ptr<Reader> open_pcap(ByteStream& stream, ReadContext& context);
std::unique_ptr<Reader> open_pcapng(ByteStream& stream, ReadContext& context);
std::unique_ptr<Reader> open_dnstap(ByteStream& stream, ReadContext& context);

}  // namespace dnscachesim::formats
