#include "cli/options/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/errors.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

const CLI::Option* add_to_parser(CLI::App& parser, const Option& option) {
  const std::string names =
      option.short_name.empty() ? option.name : option.short_name + "," + option.name;
  if (option.is_flag()) return parser.add_flag(names)->disable_flag_override();
  CLI::Option* added = parser.add_option(names)->take_all();
  if (option.is_positional() && option.repeatable) added->expected(1, -1)->allow_extra_args();
  return added;
}

[[noreturn]] void reject_extra(const std::string& word, const Options& options) {
  if (!word.starts_with('-') || word == "-") {
    throw UsageError(fmt::format("'{}' is one argument too many", word));
  }
  std::vector<std::string> names;
  for (const Option& option : options.all()) names.push_back(option.name);
  const std::string name = word.substr(0, word.find('='));
  throw UsageError(fmt::format("there is no option {}{}", name, suggestion(name, names)));
}

}  // namespace

void apply_arguments(std::span<const std::string> arguments, Options& options) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> pairs;
  for (const Option& option : options.all()) {
    pairs.emplace_back(&option, add_to_parser(parser, option));
  }
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const std::string& word : parser.remaining()) {
    if (word != "--") reject_extra(word, options);
  }
  for (const auto& [option, parsed] : pairs) {
    if (parsed->results().size() > 1 && !option->repeatable && !option->is_flag()) {
      throw UsageError(option->name + " is given more than once");
    }
    for (const std::string& text : parsed->results()) options.set(option->name, text);
  }
  options.check();
}

}  // namespace dnscachesim::cli
