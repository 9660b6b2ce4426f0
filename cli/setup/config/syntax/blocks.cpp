#include "cli/setup/config/syntax/blocks.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kMostBraces = 64;

// Takes tokens up to the brace that pairs with `opening`, or to the end if that is null.
Directives take_block(Tokens& rest, Ending ending, const Token* opening, size_t depth) {
  Directives directives;
  bool is_open = false;  // the last directive may get more
  while (!rest.empty()) {
    const Token& token = rest.front();
    rest = rest.subspan(1);
    if (token.is("}")) {
      if (opening == nullptr) token.place.fail("} closes nothing");
      return directives;
    }
    if (token.is("{")) {
      if (depth == kMostBraces) token.place.fail("the braces nest too deeply");
      if (!is_open) directives.push_back({{token}});
      for (Directive& child : take_block(rest, ending, &token, depth + 1))
        directives.back().children.push_back(std::move(child));
      directives.back().has_block = true;
      is_open = ending == Ending::kSemicolon;
    } else if (ending == Ending::kSemicolon && token.is(";")) {
      is_open = false;
    } else {
      if (is_open && ending == Ending::kLineEnd) {
        const Token& last = directives.back().words.back();
        is_open = last.place == token.place || last.text.ends_with(',');
      }
      if (!is_open) directives.emplace_back();
      directives.back().words.push_back(token);
      is_open = true;
    }
  }
  if (opening != nullptr) opening->place.fail("{ is never closed");
  return directives;
}

}  // namespace

Directives parse_directives(Tokens tokens, Ending ending) {
  return take_block(tokens, ending, nullptr, 0);
}

const Directive* find_directive(const Directives& directives, std::string_view name) {
  const Directive* found = nullptr;
  for (const Directive& directive : directives) {
    if (directive.name() == name) found = &directive;
  }
  return found;
}

}  // namespace dnscachesim::cli
