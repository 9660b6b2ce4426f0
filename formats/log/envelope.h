// Collectors that wrap each line of a log in JSON: Docker's json-file driver, `journalctl -o json`
// and their like.
#pragma once

#include "formats/log/json_line.h"

namespace dnscachesim::formats::log {

class Envelope {
 public:
  Envelope();

  /// The wrapped line as syslog would have it: `TIME PROGRAM: MESSAGE`. It lasts until the next
  /// call. Empty if `line` wraps nothing.
  std::optional<std::string_view> unwrap(std::string_view line);

 private:
  JsonLine json_;
  std::string text_;
};

}  // namespace dnscachesim::formats::log
