#include "cli/options/options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/base/errors.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

uint64_t within(uint64_t value, uint64_t least, uint64_t most) {
  if (value < least) throw UsageError(fmt::format("must be at least {}, not {}", least, value));
  if (value > most) throw UsageError(fmt::format("must be at most {}, not {}", most, value));
  return value;
}

std::string parse_path(std::string_view text) {
  if (text.empty()) throw UsageError("the file name is empty");
  return std::string(text);
}

CLI::Validator given_once() {
  const auto refuse = [](const std::string&) { return "given more than once"; };
  return CLI::Validator(refuse, "").application_index(1);
}

// CLI11 passes a bare flag on as `true`.
std::string fault_in_flag(const std::string& value) {
  return value == "true" ? "" : "takes no value";
}

}  // namespace

namespace types {

Type<uint64_t> count(uint64_t least, uint64_t most) {
  return {{"N"}, [=](std::string_view text) { return within(parse_count(text), least, most); }};
}

Type<uint64_t> jobs() {
  return count(1, 4096);
}

Type<uint64_t> bytes(uint64_t least) {
  return {{"BYTES"},
          [=](std::string_view text) { return within(parse_bytes(text), least, UINT64_MAX); }};
}

Type<uint32_t> duration() {
  return {{"DURATION"}, parse_duration};
}

Type<double> share() {
  return {{"PERCENT"}, parse_share};
}

Type<double> number() {
  return {{"NUMBER"}, parse_number};
}

Type<std::string> text(std::string value_name) {
  return {{std::move(value_name)}, [](std::string_view value) { return std::string(value); }};
}

Type<std::string> input_path() {
  return {{.name = "FILE", .is_path = true, .is_input = true}, parse_path};
}

Type<std::string> output_path() {
  return {{.name = "FILE", .is_path = true}, parse_path};
}

Type<std::string> choice(std::vector<std::string> choices) {
  Type<std::string> type{{"NAME", choices}, {}};
  type.parse = [choices = std::move(choices)](std::string_view value) {
    return parse_choice(value, choices);
  };
  return type;
}

}  // namespace types

Options::Options() : parser_(std::make_unique<CLI::App>()) {
  parser_->set_help_flag();
  parser_->allow_extras();
}

Options::~Options() = default;

void Options::group(const std::string& title) {
  parser_->option_defaults()->group(title);
}

CLI::Option* Options::flag(const std::string& names, bool& target, std::string help) {
  CLI::Option* option = parser_->add_flag(names, target, std::move(help))->check(fault_in_flag);
  forms_[option] = {};
  return option;
}

CLI::Option* Options::declare(const std::string& names, ValueForm form, Values values,
                              std::string help, Apply apply) {
  CLI::Option* option = parser_->add_option(names)->description(std::move(help));
  option->type_name(values == Values::kList ? form.name + ",..." : form.name);
  if (values == Values::kOne) {
    option->check(given_once());
  } else {
    option->take_all();
  }
  option->each([this, option, values, apply = std::move(apply)](const std::string& text) {
    try {
      for (const std::string& item : values == Values::kList ? split_list(text) : std::vector{text})
        apply(item);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(error.what());
    }
    if (forms_.at(option).is_input) input_paths_.push_back(text);
  });
  forms_[option] = std::move(form);
  return option;
}

void Options::parse(std::span<const std::string> arguments) {
  std::string fault;
  try {
    parser_->parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    fault = error.what();
  }
  refuse_unknown_options(arguments);  // first, as a misspelt option causes other faults
  if (!fault.empty()) throw UsageError(fault);
  apply_further_positionals();
}

void Options::refuse_unknown_options(std::span<const std::string> arguments) const {
  std::vector<std::string> unclaimed = parser_->remaining();
  std::vector<std::string> names;
  for (const CLI::Option* option : all()) {
    names.push_back(option->get_name());
    // CLI11 takes a word such as `-5` for a positional argument.
    if (option->get_positional() && !option->empty())
      unclaimed.push_back(option->results().front());
  }
  for (const std::string& word : std::span(arguments.begin(), std::ranges::find(arguments, "--"))) {
    if (word.size() < 2 || word[0] != '-' || std::ranges::count(unclaimed, word) == 0) continue;
    const std::string name = word.substr(0, word.find('='));
    throw UsageError(fmt::format("there is no option {}{}", name, suggestion(name, names)));
  }
}

// CLI11 gives each positional option one word only: if one took many, it would read the pattern
// `[ab]*[01]` as a list in brackets.
void Options::apply_further_positionals() {
  std::vector<std::string> words = parser_->remaining();
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end())
    words.erase(dashes);
  const std::vector<CLI::Option*> takers = parser_->get_options(
      [](CLI::Option* option) { return option->get_positional() && is_repeatable(*option); });
  for (const std::string& word : words) {
    if (takers.empty()) throw UsageError(fmt::format("'{}' is one argument too many", word));
    set(takers.front()->get_name(), word);
  }
}

void Options::set(const std::string& name, const std::string& text) try {
  CLI::Option* option = parser_->get_option(name);
  option->clear();  // or its earlier values would be applied again
  option->add_result(text)->run_callback();
} catch (const CLI::ParseError& error) {
  throw UsageError(error.what());
}

bool Options::given(const std::string& name) const {
  const CLI::Option* option = parser_->get_option_no_throw(name);
  return option != nullptr && !option->empty();
}

std::vector<std::string> Options::as_typed(const std::vector<std::string>& names_and_groups) const {
  std::vector<std::string> texts;
  for (const CLI::Option* option : all()) {
    const auto is_meant = [&](const std::string& name) {
      return name == option->get_name() || name == option->get_group();
    };
    if (std::ranges::none_of(names_and_groups, is_meant)) continue;
    for (const std::string& value : option->results())
      texts.push_back(option->get_name() + ' ' + value);
  }
  return texts;
}

void Options::refuse_group(std::string_view group, std::string_view reason) const {
  for (const CLI::Option* option : all()) {
    if (option->get_group() == group && !option->empty())
      throw UsageError(fmt::format("{} {}", option->get_name(), reason));
  }
}

std::vector<const CLI::Option*> Options::all() const {
  return std::as_const(*parser_).get_options();
}

ValueForm Options::form_of(const CLI::Option& option) const {
  ValueForm form = forms_.at(&option);
  form.name = option.get_type_name();
  return form;
}

void Options::check_at_most(uint64_t value, uint64_t most) {
  within(value, 0, most);
}

bool is_repeatable(const CLI::Option& option) {
  return option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
}

}  // namespace dnscachesim::cli
