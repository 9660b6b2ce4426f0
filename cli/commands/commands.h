#pragma once

#include "cli/commands/common/command.h"

namespace dnscachesim::cli {

std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_size_command();
std::unique_ptr<Command> make_layouts_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_fleet_command();
std::unique_ptr<Command> make_generate_command();
std::unique_ptr<Command> make_convert_command();

/// Every command, in the order of the help.
std::vector<std::unique_ptr<Command>> make_commands();

}  // namespace dnscachesim::cli
