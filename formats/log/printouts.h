// Text that a tool printed from a capture, which lacks what the capture itself has.
#pragma once

#include <string>
#include <string_view>

namespace dnscachesim::formats::log {

/// Names the tool and asks for the capture, if `line` is such text. Otherwise empty.
std::string explain_printout(std::string_view line);

}  // namespace dnscachesim::formats::log
