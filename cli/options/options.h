// A command's options as plain data. The parser, the help, the manual page and the shell
// completions are all made from it.
#pragma once

#include <functional>
#include <limits>
#include <list>
#include <optional>
#include <type_traits>

#include "cli/options/parse.h"

namespace dnscachesim::cli {

/// What the help and the completions know about an option's value.
struct ValueForm {
  std::string name;  ///< such as `BYTES`; empty for a flag
  std::vector<std::string> choices;
  bool is_path = false;
  bool is_input = false;  ///< no output may overwrite it
};

template <typename T>
struct Type {
  ValueForm form;
  std::function<T(std::string_view)> parse;  ///< throws `UsageError`
};

namespace types {

Type<uint64_t> count(uint64_t least = 0, uint64_t most = std::numeric_limits<uint64_t>::max());
/// A number of threads.
Type<uint64_t> jobs();
Type<uint64_t> bytes(uint64_t least = 0);
Type<uint32_t> duration();
Type<double> share();
Type<double> number();
Type<std::string> text(std::string value_name);
Type<std::string> input_path();
Type<std::string> output_path();
Type<std::string> choice(std::vector<std::string> choices);

/// A choice among an enumeration's values, given their names in order.
template <typename Enum>
Type<Enum> enumeration(const std::vector<std::string>& names) {
  return {choice(names).form, [names](std::string_view text) {
            const std::string name = parse_choice(text, names);
            size_t index = 0;
            while (names[index] != name) ++index;
            return static_cast<Enum>(index);
          }};
}

}  // namespace types

struct Option {
  std::string name;        ///< `--capacity`, or `INPUT` for a positional argument
  std::string short_name;  ///< `-o`, or empty
  std::string help;
  std::string group;
  ValueForm value;
  std::function<void(std::string_view)> apply;
  bool repeatable = false;
  bool is_required = false;
  std::vector<std::string> excluded;
  std::vector<std::string> needed;
  std::vector<std::string> given;  ///< each value that the user typed

  bool is_flag() const { return value.name.empty(); }
  bool is_positional() const { return !name.starts_with('-'); }

  Option& required();
  Option& excludes(std::string other);
  Option& needs(std::string other);
  Option& value_name(std::string text);
};

/// `names` is `--capacity`, `-o,--output`, or `INPUT` for a positional argument. A target keeps its
/// value unless the option is given, and must outlive the `Options`. Help is one sentence with no
/// full stop that states the default; choices are listed for you.
class Options {
 public:
  /// The heading, in the help, of the options that follow.
  void group(std::string title) { group_ = std::move(title); }

  Option& flag(std::string_view names, bool& target, std::string help);

  /// `Target` is anything that a `T` can be assigned to, or a narrower integer, or an optional one.
  template <typename Target, typename T>
  Option& add(std::string_view names, Target& target, Type<T> type, std::string help) {
    return on(names, std::move(type), std::move(help),
              [&target](T value) { assign(target, std::move(value)); });
  }

  /// Values that come from repeating the option, or many positional arguments.
  template <typename Target, typename T>
  Option& repeated(std::string_view names, std::vector<Target>& target, Type<T> type,
                   std::string help) {
    Option& option = on(names, std::move(type), std::move(help),
                        [&target](T value) { assign(target.emplace_back(), std::move(value)); });
    option.repeatable = true;
    return option;
  }

  /// As `repeated`, and commas separate values too. They are appended, so start `target` empty.
  template <typename Target, typename T>
  Option& list(std::string_view names, std::vector<Target>& target, Type<T> type,
               std::string help) {
    return split_at_commas(repeated(names, target, std::move(type), std::move(help)));
  }

  template <typename T, typename Callback>
  Option& on(std::string_view names, Type<T> type, std::string help, Callback callback) {
    return declare(names, std::move(type.form), std::move(help),
                   [parse = std::move(type.parse), callback](std::string_view text) {
                     callback(parse(text));
                   });
  }

  /// Acts as if the user had typed `name text`. Throws `UsageError`, naming the option.
  void set(std::string_view name, std::string_view text);
  bool given(std::string_view name) const;
  /// Throws `UsageError`, with an option's name before `reason`, if one in `group` was given.
  void refuse_group(std::string_view group, std::string_view reason) const;
  /// Throws `UsageError` unless the rules of `required`, `excludes` and `needs` hold.
  void check() const;

  const std::list<Option>& all() const { return options_; }

 private:
  template <typename Target, typename T>
  static void assign(Target& target, T value) {
    if constexpr (std::is_integral_v<Target> && std::is_integral_v<T>) {
      check_at_most(value, std::numeric_limits<Target>::max());
      target = static_cast<Target>(value);
    } else {
      target = std::move(value);
    }
  }
  template <typename Target, typename T>
  static void assign(std::optional<Target>& target, T value) {
    Target inner{};
    assign(inner, std::move(value));
    target = std::move(inner);
  }

  static void check_at_most(uint64_t value, uint64_t most);
  static Option& split_at_commas(Option& option);
  Option& declare(std::string_view names, ValueForm value, std::string help,
                  std::function<void(std::string_view)> apply);

  std::list<Option> options_;
  std::string group_ = "Options";
};

}  // namespace dnscachesim::cli
