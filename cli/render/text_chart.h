// Charts drawn with Unicode characters.
#pragma once

#include "cli/report/blocks.h"
#include "cli/system/terminal.h"

namespace dnscachesim::cli {

/// The chart's lines, without its title.
std::vector<std::string> draw_in_text(const LineChart& chart, const Terminal& terminal);
std::vector<std::string> draw_in_text(const BarChart& chart, const Terminal& terminal);

}  // namespace dnscachesim::cli
