#include "cli/options/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

const CLI::Option* add_to_parser(CLI::App& parser, const Option& option) {
  const std::string names =
      option.short_name.empty() ? option.name : option.short_name + "," + option.name;
  if (option.is_flag()) return parser.add_flag(names)->disable_flag_override();
  return parser.add_option(names)->take_all();
}

[[noreturn]] void reject_unknown(const std::string& word, const Options& options) {
  std::vector<std::string> names;
  for (const Option& option : options.all()) names.push_back(option.name);
  const std::string name = word.substr(0, word.find('='));
  throw UsageError(fmt::format("there is no option {}{}", name, suggestion(name, names)));
}

// CLI11 does not get the positional arguments, as it would read a file `[a,b]` as a list.
void apply_positional(const std::vector<std::string>& words, Options& options) {
  bool options_ended = false;
  for (const std::string& word : words) {
    if (!options_ended && word.size() > 1 && word[0] == '-') {
      if (word != "--") reject_unknown(word, options);
      options_ended = true;
      continue;
    }
    const auto taker = std::ranges::find_if(options.all(), [](const Option& option) {
      return option.is_positional() && (option.repeatable || option.given.empty());
    });
    if (taker == options.all().end()) {
      throw UsageError(fmt::format("'{}' is one argument too many", word));
    }
    options.set(taker->name, word);
  }
}

}  // namespace

void apply_arguments(std::span<const std::string> arguments, Options& options) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> pairs;
  for (const Option& option : options.all()) {
    if (!option.is_positional()) pairs.emplace_back(&option, add_to_parser(parser, option));
  }
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    if (!message.starts_with('-'))  // it names a flag without its dashes
      throw UsageError(fmt::format("--{} takes no value", message.substr(0, message.find(' '))));
    throw UsageError(message.substr(0, message.find(':')) + " needs a value");
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const auto& [option, parsed] : pairs) {
    if (parsed->results().size() > 1 && !option->repeatable && !option->is_flag()) {
      throw UsageError(option->name + " is given more than once");
    }
    for (const std::string& text : parsed->results()) options.set(option->name, text);
  }
  apply_positional(parser.remaining(), options);
  options.check();
}

}  // namespace dnscachesim::cli
