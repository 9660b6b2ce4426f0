// Collectors that wrap each line of a log in JSON: Docker's json-file driver, `journalctl -o json`
// and their like.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace dnscachesim::formats::log {

class JsonLine;

class Envelope {
 public:
  Envelope();
  ~Envelope();

  /// The wrapped line as syslog would have it: `TIME PROGRAM: MESSAGE`. It lasts until the next
  /// call. Empty if `line` wraps nothing.
  std::optional<std::string_view> unwrap(std::string_view line);

 private:
  std::unique_ptr<JsonLine> json_;
  std::string text_;
};

}  // namespace dnscachesim::formats::log
