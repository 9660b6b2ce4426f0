#include "cli/commands/commands.h"

namespace dnscachesim::cli {

std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(make_inspect_command());

  commands.push_back(make_replay_command());

  commands.push_back(make_size_command());

  commands.push_back(make_layouts_command());

  commands.push_back(make_compare_command());

  commands.push_back(make_fleet_command());

  commands.push_back(make_generate_command());

  commands.push_back(make_convert_command());
  return commands;
}

}  // namespace dnscachesim::cli
