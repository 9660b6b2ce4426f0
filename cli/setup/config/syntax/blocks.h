// Directives that may have others in braces, as BIND and CoreDNS write them.
#pragma once

#include "cli/setup/config/syntax/tokens.h"

namespace dnscachesim::cli {

struct Directive {
  std::vector<Token> words;  ///< at least one
  std::vector<Directive> children;
  bool has_block = false;

  const std::string& name() const { return words.front().text; }
  Place place() const { return words.front().place; }
  Tokens arguments() const { return Tokens(words).subspan(1); }
  /// Empty if there is none.
  std::string first_argument() const { return words.size() > 1 ? words[1].text : ""; }
};
using Directives = std::vector<Directive>;

enum class Ending : uint8_t { kSemicolon, kLineEnd };

/// Throws if the braces do not pair.
Directives parse_directives(Tokens tokens, Ending ending);

/// The last of that name, or null.
const Directive* find_directive(const Directives& directives, std::string_view name);

}  // namespace dnscachesim::cli
