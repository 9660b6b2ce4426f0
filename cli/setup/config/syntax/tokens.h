// Words, strings and punctuation, without the comments between them.
#pragma once

#include <span>

#include "cli/setup/text_file.h"

namespace dnscachesim::cli {

struct Token {
  std::string text;  ///< of a string, without its quotes
  Place place;
  bool is_string = false;

  /// Whether it is this word or mark, and no string.
  bool is(std::string_view word) const { return !is_string && text == word; }
};
using Tokens = std::span<const Token>;

struct Lexicon {
  struct Brackets {
    std::string_view open;
    std::string_view close;
  };

  std::vector<Brackets> comments;  ///< of two that open alike, the longer comes first
  std::vector<Brackets> strings;   ///< backslashes escape in those that open with one character
  std::string_view marks;          ///< each is a token by itself
  bool comments_end_words = true;  ///< else a comment or string opens only after a space
};

/// Throws if a string or comment is not closed.
std::vector<Token> tokens_of(const TextFile& file, const Lexicon& lexicon);

/// With spaces between them.
std::string text_of(Tokens tokens);

}  // namespace dnscachesim::cli
