// The plain statements of a Lua file. Nothing is run.
#pragma once

#include <map>

#include "cli/setup/config/syntax/reading.h"
#include "cli/setup/config/syntax/tokens.h"

namespace dnscachesim::cli {

/// A name with dots, such as `cache.size`, is one token.
class LuaScript {
 public:
  /// Returns whether it has dealt with the statement.
  using Listener = std::function<bool(Tokens statement)>;

  LuaScript(Reading& reading, Listener listener)
      : reading_(reading), listener_(std::move(listener)) {}

  /// Gives the listener each statement that has no condition, loop or function in it, less any
  /// `local`, and follows includes. All else is doubted where it bears on the cache.
  void read(const TextFile& file);

  void define(const std::string& name, std::string value) { constants_[name] = std::move(value); }
  /// Of a literal, a constant, or sums and products of numbers. Empty if it takes running to know.
  std::optional<std::string> value_of(Tokens expression) const;
  /// With that value, or with a fault if it has none.
  Statement statement_of(const std::string& name, Tokens expression, Place place) const;
  void add(const std::string& name, Tokens expression, Place place) {
    reading_.statements.push_back(statement_of(name, expression, place));
  }

 private:
  bool follow_include(Tokens statement);
  void read_plain(Tokens statement);
  void doubt_lines(Tokens statement, Fault fault, std::string_view reason);
  std::optional<double> number_of(Tokens expression, size_t depth) const;

  Reading& reading_;
  Listener listener_;
  std::map<std::string, std::string> constants_;
};

/// A call, from its name on.
struct LuaCall {
  Place place;
  std::vector<Tokens> arguments;

  /// Empty if there are fewer.
  Tokens argument(size_t index) const {
    return index < arguments.size() ? arguments[index] : Tokens();
  }
};

/// The first call of that name, at any depth.
std::optional<LuaCall> find_call(Tokens tokens, std::string_view name);

/// `NAME = VALUE`, as a statement or in a table. An item of a list has no name.
struct LuaField {
  std::string name;
  Tokens value;
  Place place;
};

/// Of at least one token.
LuaField field_of(Tokens tokens);
/// Empty unless it is a table in braces.
std::optional<std::vector<LuaField>> fields_of(Tokens table);

}  // namespace dnscachesim::cli
