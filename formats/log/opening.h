// The start of a log, which is read ahead to learn how the rest must be read.
#pragma once

#include <deque>

#include "formats/log/detection.h"
#include "formats/log/lines.h"

namespace dnscachesim::formats::log {

struct HeldLine {
  uint64_t number;
  std::string text;
};

struct Opening {
  const LogFormat* format = nullptr;
  Envelope::Layers layers;
  /// Whether replies are logged, so that queries are not lookups as well.
  bool has_replies = false;
  /// To be parsed first, in this order. Of a newest-first log, these are all its lines.
  std::deque<HeldLine> lines;
  /// How many came before those.
  uint64_t unrelated_lines = 0;
};

/// Empty if `lines` hold no log. Throws, through `output`, if they nearly do, saying what is amiss.
std::optional<Opening> read_opening(Lines& lines, Detector& detector, Output& output);

}  // namespace dnscachesim::formats::log
