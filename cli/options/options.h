// A command's options: CLI11's, bound to typed targets. The help, the manual page and the shell
// completions are all made from them.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>

#include "cli/options/parse.h"

// <CLI/CLI.hpp> is slow to compile, so only the files that call it include it.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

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

/// `names` is `--capacity`, `-o,--output`, or `INPUT` for a positional argument. A target keeps its
/// value unless the option is given, and must outlive the `Options`. Help is one sentence with no
/// full stop that states the default; choices are listed for you. Rules such as `needs` and
/// `excludes` are set on the option that is returned, and name one that is declared already.
class Options {
 public:
  Options();
  ~Options();

  /// The heading, in the help, of the options that follow.
  void group(const std::string& title);

  CLI::Option* flag(const std::string& names, bool& target, std::string help);

  /// `Target` is anything that a `T` can be assigned to, or a narrower integer, or an optional one.
  template <typename Target, typename T>
  CLI::Option* add(const std::string& names, Target& target, Type<T> type, std::string help) {
    return on(names, std::move(type), std::move(help),
              [&target](T value) { assign(target, std::move(value)); });
  }

  /// Values that come from repeating the option, or many positional arguments.
  template <typename Target, typename T>
  CLI::Option* repeated(const std::string& names, std::vector<Target>& target, Type<T> type,
                        std::string help) {
    return declare(names, std::move(type.form), Values::kRepeated, std::move(help),
                   appender(target, std::move(type.parse)));
  }

  /// As `repeated`, and commas separate values too. They are appended, so start `target` empty.
  template <typename Target, typename T>
  CLI::Option* list(const std::string& names, std::vector<Target>& target, Type<T> type,
                    std::string help) {
    return declare(names, std::move(type.form), Values::kList, std::move(help),
                   appender(target, std::move(type.parse)));
  }

  template <typename T, typename Callback>
  CLI::Option* on(const std::string& names, Type<T> type, std::string help, Callback callback) {
    return declare(names, std::move(type.form), Values::kOne, std::move(help),
                   [parse = std::move(type.parse), callback](std::string_view text) {
                     callback(parse(text));
                   });
  }

  /// Applies the words that follow a command's name. Throws `UsageError`.
  void parse(std::span<const std::string> arguments);
  /// Acts as if the user had typed `name text`. Throws `UsageError`, naming the option.
  void set(const std::string& name, const std::string& text);

  bool given(const std::string& name) const;
  /// Such as `--min-ttl 30s`, for each given option that has one of these names or groups.
  std::vector<std::string> as_typed(const std::vector<std::string>& names_and_groups) const;
  /// The values of options whose form `is_input`.
  const std::vector<std::string>& input_paths() const { return input_paths_; }
  /// Throws `UsageError`, with an option's name before `reason`, if one in `group` was given.
  void refuse_group(std::string_view group, std::string_view reason) const;

  std::vector<const CLI::Option*> all() const;
  ValueForm form_of(const CLI::Option& option) const;

 private:
  enum class Values : uint8_t { kOne, kRepeated, kList };
  using Apply = std::function<void(std::string_view)>;

  template <typename Target, typename T>
  static Apply appender(std::vector<Target>& target, std::function<T(std::string_view)> parse) {
    return [&target, parse](std::string_view text) { assign(target.emplace_back(), parse(text)); };
  }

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
  CLI::Option* declare(const std::string& names, ValueForm form, Values values, std::string help,
                       Apply apply);
  void refuse_unknown_options(std::span<const std::string> arguments) const;
  void apply_further_positionals();

  std::unique_ptr<CLI::App> parser_;
  std::map<const CLI::Option*, ValueForm> forms_;
  std::vector<std::string> input_paths_;
};

bool is_repeatable(const CLI::Option& option);

}  // namespace dnscachesim::cli
