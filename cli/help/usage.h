// What the help, the manual page and the completions say about the program and its commands.
#pragma once

#include "cli/commands/common/command.h"

namespace dnscachesim::cli {

constexpr std::string_view kProgramSummary =
    "Replay DNS traffic through a real cache to size it and compare memory layouts";

struct Topic {
  std::string_view name;
  std::string_view text;
};

/// The rules that all commands share.
constexpr Topic kConventions[] = {
    {"Counts", "take decimal suffixes: 500k, 1.5M, 250G."},
    {"Bytes",
     "take KiB, MiB and GiB; decimal KB, MB and GB; and bare k, m and g, which are binary as in "
     "resolver configuration."},
    {"Durations", "take s, m, h and d. A bare number is seconds."},
    {"Exit codes",
     "are 0 when done, 1 on failure, 2 for wrong usage, 3 when compare finds a regression, and 130 "
     "after Ctrl-C, which prints the report so far."},
};

/// What is said of one option.
struct Option {
  std::string name;        ///< `--capacity`, or `INPUT` for a positional argument
  std::string short_name;  ///< `-o`, or empty
  std::string help;
  std::string group;
  ValueForm value;
  bool repeatable = false;
  bool is_required = false;

  bool is_flag() const { return value.name.empty(); }
  bool is_positional() const { return !name.starts_with('-'); }
};

/// A command's description and all its options, for reading only.
struct Usage {
  explicit Usage(Command& command);

  /// Such as `dnscachesim convert INPUT... -o FILE [OPTIONS]`.
  std::string synopsis() const;
  /// The groups' titles in order, after `Arguments` if there are positional ones.
  std::vector<std::string> groups() const;

  Description description;
  std::vector<Option> options;
};

std::vector<Usage> all_usages();
/// The options that take the place of a command.
std::vector<Option> program_options();
std::vector<std::string> shells();

/// Such as `-o, --output FILE`.
std::string spelling(const Option& option);
/// The option's help, with its choices.
std::string explanation(const Option& option);

}  // namespace dnscachesim::cli
