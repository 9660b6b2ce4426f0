#include "cli/setup/config/syntax/lua.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kMarks = "(){}[],;:=+-*/%^#<>~";
constexpr std::string_view kNotRun = "it is code, which is never run";
constexpr size_t kMostDepth = 64;

const Lexicon& lexicon() {
  static const Lexicon kLexicon{
      .comments = {{"--[[", "]]"}, {"--[=[", "]=]"}, {"--[==[", "]==]"}, {"--", "\n"}},
      .strings = {{"\"", "\""}, {"'", "'"}, {"[[", "]]"}, {"[=[", "]=]"}, {"[==[", "]==]"}},
      .marks = kMarks};
  return kLexicon;
}

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

bool is_word(const Token& token) {
  return !token.is_string && kMarks.find(token.text.front()) == std::string_view::npos;
}

// `do` opens no block of its own after `for` or `while`, so those two are not counted.
int nesting_of(const Token& token) {
  if (is_one_of(token, {"(", "{", "[", "function", "if", "do", "repeat"})) return 1;
  return is_one_of(token, {")", "}", "]", "end", "until"}) ? -1 : 0;
}

bool is_code(const Token& token) {
  return is_one_of(token, {"function", "if", "do", "repeat", "and", "or"});
}

// A statement starts where a word follows a whole expression.
bool starts_statement(const Token& before, const Token& token) {
  const auto is_joint = [](const Token& word) {
    return is_one_of(word, {"and", "or", "in"}) || (!word.is_string && word.text.ends_with(".."));
  };
  if (before.is(";")) return true;
  if (!is_word(token) || is_joint(token) || token.text.starts_with('.') || token.is("do"))
    return false;
  if (before.is_string || is_one_of(before, {")", "}", "]"})) return true;
  return is_word(before) && !is_joint(before) &&
         !is_one_of(before, {"local", "not", "for", "while", "until", "return"});
}

// Cuts before each token, outside all brackets and blocks, for which `cuts` holds.
template <typename Cuts>
std::vector<Tokens> split(Tokens tokens, Cuts cuts) {
  std::vector<Tokens> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (depth == 0 && at > 0 && cuts(tokens[at - 1], tokens[at])) {
      parts.push_back(tokens.subspan(start, at - start));
      start = at;
    }
    depth += nesting_of(tokens[at]);
    if (depth < 0) tokens[at].place.fail(fmt::format("{} closes nothing", tokens[at].text));
  }
  if (depth > 0) tokens[start].place.fail("a bracket or block of this statement is never closed");
  if (start < tokens.size()) parts.push_back(tokens.subspan(start));
  return parts;
}

std::vector<Tokens> split_at(Tokens tokens, std::initializer_list<std::string_view> marks) {
  std::vector<Tokens> items;
  for (Tokens part :
       split(tokens, [&](const Token&before, const Token&) { return is_one_of(before, marks); })) {
    if (is_one_of(part.back(), marks)) part = part.first(part.size() - 1);
    if (!part.empty()) items.push_back(part);
  }
  return items;
}

// The first token, and if it opens brackets, all up to their end.
Tokens first_group(Tokens tokens) {
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    depth += nesting_of(tokens[at]);
    if (depth <= 0) return tokens.first(at + 1);
  }
  return tokens;
}

std::optional<Tokens> inside(std::string_view bracket, Tokens tokens) {
  if (tokens.size() < 2 || !tokens.front().is(bracket) ||
      first_group(tokens).size() < tokens.size())
    return std::nullopt;
  return tokens.subspan(1, tokens.size() - 2);
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

double calculated(double left, char operation, double right) {
  if (operation == '+') return left + right;
  if (operation == '-') return left - right;
  if (operation == '*') return left * right;
  return operation == '/' ? left / right : std::pow(left, right);
}

}  // namespace

std::optional<double> LuaScript::number_of(Tokens expression, size_t depth) const {
  if (expression.empty() || depth > kMostDepth) return std::nullopt;
  if (expression.size() == 1) return number_in(value_of(expression).value_or(""));
  if (const auto inner = inside("(", expression)) return number_of(*inner, depth + 1);
  for (const std::string_view operations : {"+-", "*/", "^"}) {  // the weakest first
    const std::vector<Tokens> parts = split(expression, [&](const Token&, const Token& token) {
      return !is_word(token) && !token.is_string && operations.find(token.text) != operations.npos;
    });
    if (parts.size() < 2) continue;
    const Tokens last = parts.back();
    const auto left = number_of(expression.first(expression.size() - last.size()), depth + 1);
    const auto right = number_of(last.subspan(1), depth + 1);
    if (!left || !right) return std::nullopt;
    return calculated(*left, last.front().text.front(), *right);
  }
  return std::nullopt;
}

std::optional<std::string> LuaScript::value_of(Tokens expression) const {
  if (expression.size() != 1) {
    const std::optional<double> number = number_of(expression, 0);
    return number ? std::optional(fmt::format("{:.0f}", std::floor(*number))) : std::nullopt;
  }
  const Token& token = expression.front();
  if (token.is_string || is_one_of(token, {"true", "false"}) || number_in(token.text))
    return token.text;
  const auto constant = constants_.find(token.text);
  return constant != constants_.end() ? std::optional(constant->second) : std::nullopt;
}

Statement LuaScript::statement_of(const std::string& name, Tokens expression, Place place) const {
  if (const std::optional<std::string> value = value_of(expression)) return {name, *value, place};
  return {name, "", place, Fault::kNotUnderstood, kNotRun};
}

// `includeDirectory` is dnsdist's.
bool LuaScript::follow_include(Tokens statement) {
  for (const auto& [name, pattern] : {std::pair("dofile", ""), {"includeDirectory", "/*.conf"}}) {
    const std::optional<LuaCall> call = find_call(statement, name);
    const std::optional<std::string> path = call ? value_of(call->argument(0)) : std::nullopt;
    if (!path) continue;
    reading_.files.include(*path + pattern, statement.front().place,
                           [this](const TextFile& file) { read(file); });
    return true;
  }
  return false;
}

void LuaScript::read_plain(Tokens statement) {
  if (follow_include(statement) || listener_(statement)) return;
  const LuaField assignment = field_of(statement);
  const std::optional<std::string> value = value_of(assignment.value);
  const bool is_variable =
      !assignment.name.empty() && assignment.name.find('.') == std::string::npos;
  if (is_variable && value) return define(assignment.name, *value);
  constants_.erase(assignment.name);
  doubt_lines(statement, Fault::kNotModelled, {});
}

void LuaScript::doubt_lines(Tokens statement, Fault fault, std::string_view reason) {
  for (const Token& token : statement) {
    const bool is_path = token.is_string && token.text.find('/') != std::string::npos;
    if (!is_path && bears_on_cache(token.text))
      reading_.doubt(token.text, token.place, reason, fault);
  }
}

void LuaScript::read(const TextFile& file) {
  const std::vector<Token> tokens = tokens_of(file, lexicon());
  for (Tokens statement : split(tokens, starts_statement)) {
    if (statement.front().is("local")) statement = statement.subspan(1);
    if (!statement.empty() && statement.back().is(";"))
      statement = statement.first(statement.size() - 1);
    if (statement.empty()) continue;
    if (std::ranges::none_of(statement, is_code)) {
      read_plain(statement);
      continue;
    }
    for (size_t at = 1; at < statement.size(); ++at) {
      if (statement[at].is("=")) constants_.erase(statement[at - 1].text);
    }
    doubt_lines(statement, Fault::kNotUnderstood, kNotRun);
  }
}

std::optional<LuaCall> find_call(Tokens tokens, std::string_view name) {
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is(name)) continue;
    const Tokens group = first_group(tokens.subspan(at + 1));
    if (const auto list = inside("(", group))
      return LuaCall{tokens[at].place, split_at(*list, {","})};
    if (group.front().is_string || group.front().is("{")) return LuaCall{tokens[at].place, {group}};
  }
  return std::nullopt;
}

LuaField field_of(Tokens tokens) {
  const Place place = tokens.front().place;
  if (tokens.size() > 2 && tokens[1].is("=")) return {tokens[0].text, tokens.subspan(2), place};
  if (tokens.size() > 4 && tokens[0].is("[") && tokens[3].is("="))
    return {tokens[1].text, tokens.subspan(4), place};
  return {"", tokens, place};
}

std::optional<std::vector<LuaField>> fields_of(Tokens table) {
  const std::optional<Tokens> list = inside("{", table);
  if (!list) return std::nullopt;
  std::vector<LuaField> fields;
  for (const Tokens item : split_at(*list, {",", ";"})) fields.push_back(field_of(item));
  return fields;
}

}  // namespace dnscachesim::cli
