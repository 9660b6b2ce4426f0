// Text split into lines, whatever its encoding and line ends.
#pragma once

#include <optional>
#include <string_view>

#include "formats/input/byte_stream.h"
#include "formats/skip.h"
#include "formats/text/encoding.h"

namespace dnscachesim::formats::log {

/// Longer lines are skipped and counted. The largest DNS message fits with every byte escaped.
constexpr size_t kMaxLineSize = size_t{1} << 20;

class Lines {
 public:
  /// Both arguments must outlive this.
  Lines(ByteStream& stream, SkipCounts& skipped);

  /// False for an empty input, and for one whose start is full of control characters.
  bool looks_like_text();

  /// The next line that is not blank, without its line end or colour codes. It lasts until the next
  /// call.
  std::optional<std::string_view> next();

  /// Of the last line returned, from 1.
  uint64_t number() const { return number_; }

 private:
  std::optional<std::string_view> next_of_any_size();

  TextDecoder decoder_;
  std::optional<ByteStream> decoded_;  // unless the input is UTF-8
  ByteStream* stream_;
  SkipCounts& skipped_;
  char line_end_ = '\n';
  uint64_t number_ = 0;
  std::string plain_;
};

}  // namespace dnscachesim::formats::log
