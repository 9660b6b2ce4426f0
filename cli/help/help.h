// Documents made from the commands' descriptions and options.
#pragma once

#include "cli/help/usage.h"

namespace dnscachesim::cli {

std::string program_help(const Terminal& terminal);
std::string command_help(const Usage& usage, const Terminal& terminal);
std::string manual_page();
/// `shell` is one of `shells()`.
std::string completion_script(std::string_view shell);

}  // namespace dnscachesim::cli
