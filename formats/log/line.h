#pragma once

#include <string_view>

namespace dnscachesim::formats::log {

/// A line of a log, out of any JSON that a collector wrapped it in.
struct Line {
  /// With whatever collectors put before it, their times included. A format that knows its message
  /// by a mark looks here, so that it can be read after any prefix.
  std::string_view text;
  /// The end of `text` that follows the headers of syslog and of containers.
  std::string_view message;
  /// The machine or pod that wrote it, if a header says.
  std::string_view host;
};

}  // namespace dnscachesim::formats::log
