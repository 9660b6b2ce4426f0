#pragma once

#include <string_view>
#include <vector>

namespace dnscachesim::formats::log {

/// Replaces `cells` by those of `line`, without quotes and the blanks around them (RFC 4180 §2).
void split_row(std::string_view line, char separator, std::vector<std::string_view>& cells);

}  // namespace dnscachesim::formats::log
