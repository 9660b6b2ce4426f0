#include "cli/help/usage.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/base/text.h"
#include "cli/commands/commands.h"

namespace dnscachesim::cli {

Usage::Usage(Command& command) : description(command.describe()) {
  Options declared;
  command.declare(declared);
  const Session session(description.name, command.formats(), declared);
  for (const CLI::Option* option : declared.all()) {
    const std::vector<std::string>& letters = option->get_snames();
    options.push_back({.name = option->get_name(),
                       .short_name = letters.empty() ? "" : "-" + letters.front(),
                       .help = option->get_description(),
                       .group = option->get_positional() ? "Arguments" : option->get_group(),
                       .value = declared.form_of(*option),
                       .repeatable = is_repeatable(*option),
                       .is_required = option->get_required()});
  }
  options.push_back(
      {.name = "--help", .short_name = "-h", .help = "Print this help", .group = "Output"});
  std::stable_partition(options.begin(), options.end(), std::mem_fn(&Option::is_positional));
}

std::string Usage::synopsis() const {
  std::string text = "dnscachesim " + description.name;
  for (const Option& option : options) {
    if (option.is_positional()) {
      text += option.is_required ? " " + spelling(option) : " [" + spelling(option) + "]";
    } else if (option.is_required) {
      text += fmt::format(" {} {}", option.short_name.empty() ? option.name : option.short_name,
                          option.value.name);
    }
  }
  return text + " [OPTIONS]";
}

std::vector<std::string> Usage::groups() const {
  std::vector<std::string> titles;
  for (const Option& option : options) {
    if (std::ranges::find(titles, option.group) == titles.end()) titles.push_back(option.group);
  }
  return titles;
}

std::vector<Usage> all_usages() {
  std::vector<Usage> usages;
  for (const auto& command : make_commands()) usages.emplace_back(*command);
  return usages;
}

std::vector<Option> program_options() {
  return {
      {.name = "--help",
       .short_name = "-h",
       .help = "Print this help, or a command's after its name"},
      {.name = "--version", .help = "Print the version"},
      {.name = "--manual", .help = "Print the manual page, for man -l -"},
      {.name = "--completions",
       .help = "Print a shell's completions",
       .value = {"SHELL", shells()}},
  };
}

std::vector<std::string> shells() {
  return {"bash", "zsh", "fish"};
}

std::string spelling(const Option& option) {
  if (option.is_positional()) return option.name + (option.repeatable ? "..." : "");
  return (option.short_name.empty() ? "" : option.short_name + ", ") + option.name +
         (option.is_flag() ? "" : " " + option.value.name);
}

std::string explanation(const Option& option) {
  std::string text = option.help;
  if (!option.value.choices.empty()) text += ". Choices: " + joined(option.value.choices, ", ");
  const bool repeats_unseen =
      option.repeatable && !option.is_positional() && !option.value.name.ends_with("...");
  return text + (repeats_unseen ? ". Repeatable" : "");
}

}  // namespace dnscachesim::cli
