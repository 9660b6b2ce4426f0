#include "cli/program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "cli/commands/commands.h"
#include "cli/help/help.h"
#include "cli/options/suggest.h"
#include "cli/system/interrupt.h"

namespace dnscachesim::cli {
namespace {

using Arguments = std::span<const std::string>;

ExitCode print(std::string_view text) {
  OutputFile out("-");
  out.write(text);
  out.commit();
  return ExitCode::kDone;
}

bool asks_for_help(Arguments arguments) {
  return std::any_of(arguments.begin(), std::ranges::find(arguments, "--"),
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

std::unique_ptr<Command> find_command(const std::string& name) {
  std::vector<std::string> names;
  for (auto& command : make_commands()) {
    names.push_back(command->describe().name);
    if (names.back() == name) return std::move(command);
  }
  throw UsageError(fmt::format("'{}' is not a command{} (see dnscachesim --help)", name,
                               suggestion(name, names)));
}

ExitCode print_help(Command& command) {
  return print(command_help(Usage(command), Terminal::of(STDOUT_FILENO)));
}

ExitCode run_command(Command& command, Arguments arguments) {
  if (asks_for_help(arguments)) return print_help(command);
  const std::string name = command.describe().name;
  Options options;
  command.declare(options);
  Session session(name, command.formats(), options);
  try {
    options.parse(arguments);
    session.start();
    command.run(session);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} (see dnscachesim {} --help)", error.what(), name));
  }
  return session.finish();
}

ExitCode dispatch(Arguments arguments) {
  if (arguments.empty()) {
    std::fputs(program_help(Terminal::of(STDERR_FILENO)).c_str(), stderr);
    return ExitCode::kUsage;
  }
  const std::string& first = arguments.front();
  const Arguments rest = arguments.subspan(1);
  if (first == "--version") return print(fmt::format("dnscachesim {}\n", program_version()));
  if (first == "--manual") return print(manual_page());
  if (first == "--completions") {
    if (rest.empty()) throw UsageError("--completions needs the name of a shell");
    return print(completion_script(parse_choice(rest.front(), shells())));
  }
  if (first == "help" || asks_for_help(arguments.first(1))) {
    if (!rest.empty()) return print_help(*find_command(rest.front()));
    return print(program_help(Terminal::of(STDOUT_FILENO)));
  }
  if (first.starts_with('-'))
    throw UsageError(fmt::format("give a command before {} (see dnscachesim --help)", first));
  return run_command(*find_command(first), rest);
}

}  // namespace

ExitCode run_program(Arguments arguments) {
  try {
    return dispatch(arguments);
  } catch (const UsageError& error) {
    print_failure(error.what());
    return ExitCode::kUsage;
  } catch (const std::exception& error) {
    print_failure(cause_of(error));
  }
  return stop_flag() ? ExitCode::kInterrupted : ExitCode::kFailed;
}

}  // namespace dnscachesim::cli
