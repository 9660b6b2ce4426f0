// Reads a query log that is given as text.
#pragma once

#include <string>
#include <vector>

#include "formats/reader.h"

namespace dnscachesim::test {

struct LogReading {
  std::string format;  ///< empty if the text is no log
  formats::Batch batch;
  formats::ReadLog log;

  /// A line for each event that is a lookup, as ldns decodes it: the question, then `?` for a
  /// query or else the rcode and the records as `name TTL type`, then what the real cache did.
  std::vector<std::string> lookups() const;
  /// Of the first lookup, in milliseconds since 1970.
  int64_t first_time_ms() const;
};

/// Each of `lines` after `prefix`, with its line end.
std::string prefixed(const std::string& prefix, const std::vector<std::string>& lines);

/// Reads `text` under the name "input", in small blocks. Dates with no year lie near March 2026.
LogReading read_log(const std::string& text, const formats::ReadOptions& options = {});

inline LogReading read_dnsmasq(const std::vector<std::string>& lines) {
  return read_log(prefixed("Mar 14 10:00:01 dnsmasq[7]: ", lines));
}

}  // namespace dnscachesim::test
