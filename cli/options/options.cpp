#include "cli/options/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/base/errors.h"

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

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::excludes(std::string other) {
  excluded.push_back(std::move(other));
  return *this;
}

Option& Option::needs(std::string other) {
  needed.push_back(std::move(other));
  return *this;
}

Option& Option::value_name(std::string text) {
  value.name = std::move(text);
  return *this;
}

Option& Options::flag(std::string_view names, bool& target, std::string help) {
  return declare(names, {}, std::move(help), [&target](std::string_view) { target = true; });
}

void Options::set(std::string_view name, std::string_view text) {
  const auto option = std::ranges::find(options_, name, &Option::name);
  if (option == options_.end()) throw UsageError(fmt::format("there is no option {}", name));
  try {
    option->apply(text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
  option->given.emplace_back(text);
}

bool Options::given(std::string_view name) const {
  const auto option = std::ranges::find(options_, name, &Option::name);
  return option != options_.end() && !option->given.empty();
}

void Options::refuse_group(std::string_view group, std::string_view reason) const {
  for (const Option& option : options_) {
    if (option.group == group && !option.given.empty())
      throw UsageError(fmt::format("{} {}", option.name, reason));
  }
}

void Options::check() const {
  for (const Option& option : options_) {
    if (option.given.empty()) {
      if (option.is_required) throw UsageError(option.name + " is required");
      continue;
    }
    for (const std::string& other : option.excluded) {
      if (given(other))
        throw UsageError(fmt::format("give {} or {}, not both", option.name, other));
    }
    for (const std::string& other : option.needed) {
      if (!given(other)) throw UsageError(fmt::format("{} needs {}", option.name, other));
    }
  }
}

void Options::check_at_most(uint64_t value, uint64_t most) {
  within(value, 0, most);
}

Option& Options::split_at_commas(Option& option) {
  option.value.name += ",...";
  option.apply = [apply = std::move(option.apply)](std::string_view text) {
    for (const std::string& item : split_list(text)) apply(item);
  };
  return option;
}

Option& Options::declare(std::string_view names, ValueForm value, std::string help,
                         std::function<void(std::string_view)> apply) {
  const std::vector<std::string> spellings = split_list(names);
  return options_.emplace_back(Option{.name = spellings.back(),
                                      .short_name = spellings.size() > 1 ? spellings.front() : "",
                                      .help = std::move(help),
                                      .group = group_,
                                      .value = std::move(value),
                                      .apply = std::move(apply)});
}

}  // namespace dnscachesim::cli
