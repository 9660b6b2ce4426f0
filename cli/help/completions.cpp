// Completion scripts for bash, zsh and fish.
#include <fmt/format.h>

#include <algorithm>

#include "cli/base/text.h"
#include "cli/help/help.h"

namespace dnscachesim::cli {
namespace {

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

/// In single quotes, which all three shells let us leave to write an apostrophe.
std::string single_quoted(std::string_view text) {
  std::string result = "'";
  for (const char& c : text) result += c == '\'' ? "'\\''" : std::string_view(&c, 1);
  return result + "'";
}

/// The start of an option's help, which is all that a menu has room for.
std::string gist(const Option& option) {
  return option.help.substr(
      0, std::min({option.help.find(". "), option.help.find(" ("), option.help.find("; ")}));
}

std::vector<Option> named_options(const Usage& usage) {
  std::vector<Option> options = usage.options;
  std::erase_if(options, std::mem_fn(&Option::is_positional));
  return options;
}

bool takes_files(const Usage& usage) {
  return std::ranges::any_of(usage.options, &Option::is_positional);
}

std::vector<std::string> spellings(const Option& option) {
  if (option.short_name.empty()) return {option.name};
  return {option.short_name, option.name};
}

std::string bash_case(const std::string& pattern, const std::vector<Option>& options,
                      std::vector<std::string> words, bool files) {
  std::string script = fmt::format("    {})\n      case $previous in\n", pattern);
  for (const Option& option : options) {
    words.push_back(option.name);
    if (option.is_flag()) continue;
    const std::string action = option.value.is_path
                                   ? "files=1"
                                   : "words=" + single_quoted(joined(option.value.choices, " "));
    script += fmt::format("        {}) {} ;;\n", joined(spellings(option), " | "), action);
  }
  std::string otherwise = "words=" + single_quoted(joined(words, " "));
  if (files)
    otherwise = fmt::format("if [[ $current == -* ]]; then {}; else files=1; fi", otherwise);
  return script + fmt::format("        *) {} ;;\n      esac ;;\n", otherwise);
}

std::string bash_script(const std::vector<Usage>& usages) {
  std::string cases;
  std::vector<std::string> names;
  for (const Usage& usage : usages) {
    names.push_back(usage.description.name);
    cases += bash_case(names.back(), named_options(usage), {}, takes_files(usage));
  }
  cases += bash_case("*", program_options(), names, false);
  return R"(_dnscachesim() {
  local current=$2 previous=$3 command='' words='' files='' earlier=''
  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $command in
)" + cases +
         R"(  esac
  if [[ $files ]]; then
    compopt -o default 2>/dev/null
    return 0
  fi
  [[ $current == *,* ]] && earlier=${current%,*},
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$words" -- "${current##*,}")
}
complete -F _dnscachesim dnscachesim
)";
}

std::string zsh_specifications(const std::vector<Option>& options) {
  std::string script;
  for (const Option& option : options) {
    std::string action = option.value.is_path ? "_files" : " ";
    if (!option.value.choices.empty()) {
      action =
          fmt::format("{}compadd - {}", option.value.name.ends_with(",...") ? "_sequence " : "",
                      joined(option.value.choices, " "));
    }
    const std::string value =
        option.is_flag() ? ""
                         : fmt::format(":{}:{}", with_backslashes(option.value.name, ":"), action);
    for (const std::string& name : spellings(option)) {
      script +=
          " \\\n    " + single_quoted(fmt::format("{}{}[{}]{}", option.repeatable ? "*" : "", name,
                                                  with_backslashes(gist(option), "[]\\"), value));
    }
  }
  return script;
}

std::string zsh_script(const std::vector<Usage>& usages) {
  std::string commands;
  std::string cases;
  for (const Usage& usage : usages) {
    const Description& about = usage.description;
    commands += fmt::format("  {}\n", single_quoted(about.name + ":" + about.summary));
    cases += fmt::format("  {}) _arguments{}{} ;;\n", about.name,
                         zsh_specifications(named_options(usage)),
                         takes_files(usage) ? " '*:file:_files'" : "");
  }
  return fmt::format(R"(#compdef dnscachesim

local -a verbs=(
{})
if [[ $words[2] == -* ]]; then
  _arguments{}
  return
elif ((CURRENT == 2)); then
  _describe command verbs
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     commands, zsh_specifications(program_options()), cases);
}

std::string fish_lines(std::string_view condition, const std::vector<Option>& options) {
  std::string script;
  for (const Option& option : options) {
    script += fmt::format("complete -c dnscachesim -n {} -l {}", condition, option.name.substr(2));
    if (!option.short_name.empty()) script += " -s " + option.short_name.substr(1);
    if (!option.is_flag()) script += option.value.is_path ? " -r -F" : " -x";
    if (!option.value.choices.empty())
      script += " -a " + single_quoted(joined(option.value.choices, " "));
    script += fmt::format(" -d {}\n", single_quoted(gist(option)));
  }
  return script;
}

std::string fish_script(const std::vector<Usage>& usages) {
  std::string script = fish_lines("__fish_use_subcommand", program_options());
  for (const Usage& usage : usages) {
    const Description& about = usage.description;
    script += fmt::format("complete -c dnscachesim -n __fish_use_subcommand -f -a {} -d {}\n",
                          about.name, single_quoted(about.summary));
    script += fish_lines(single_quoted("__fish_seen_subcommand_from " + about.name),
                         named_options(usage));
  }
  return script;
}

}  // namespace

std::string completion_script(std::string_view shell) {
  const std::vector<Usage> usages = all_usages();
  if (shell == "bash") return bash_script(usages);
  return shell == "zsh" ? zsh_script(usages) : fish_script(usages);
}

}  // namespace dnscachesim::cli
