// What a syslog daemon says in place of lines that it did not write.
#pragma once

#include <cstdint>
#include <string>

#include "formats/log/line.h"

namespace dnscachesim::formats::log {

/// Undoes the folding of equal lines.
class Repeats {
 public:
  /// Takes each line in order. If it stands for others, says how many, and `text` is then theirs.
  uint32_t unfold(const Line& line);
  /// With its headers.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::string last_message_;
  std::string last_host_;
};

/// Whether a line says that others were dropped, as by a rate limit.
bool tells_of_loss(std::string_view text);

}  // namespace dnscachesim::formats::log
