#include "cli/setup/config/syntax/tokens.h"

#include <fmt/format.h>

#include <algorithm>

namespace dnscachesim::cli {
namespace {

using Brackets = Lexicon::Brackets;

class Scanner {
 public:
  Scanner(const TextFile& file, const Lexicon& lexicon)
      : lexicon_(lexicon), rest_(file.text()), place_{&file, 1} {}

  std::vector<Token> scan() {
    std::vector<Token> tokens;
    while (!rest_.empty()) {
      const Place start = place_;
      if (is_at_space()) {
        take(1);
      } else if (const Brackets* comment = opening(lexicon_.comments)) {
        take_enclosed(*comment, false);
      } else if (const Brackets* quotes = opening(lexicon_.strings)) {
        tokens.push_back({take_enclosed(*quotes, quotes->open.size() == 1), start, true});
      } else {
        tokens.push_back({is_at_mark() ? std::string(take(1)) : take_word(), start});
      }
    }
    return tokens;
  }

 private:
  bool is_at_space() const { return static_cast<unsigned char>(rest_.front()) <= ' '; }
  bool is_at_mark() const { return lexicon_.marks.find(rest_.front()) != std::string_view::npos; }

  const Brackets* opening(const std::vector<Brackets>& kinds) const {
    const auto found = std::ranges::find_if(
        kinds, [&](const Brackets& kind) { return rest_.starts_with(kind.open); });
    return found != kinds.end() ? &*found : nullptr;
  }

  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    place_.line += std::ranges::count(taken, '\n');
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string take_word() {
    const auto is_at_opening = [&] {
      return opening(lexicon_.comments) != nullptr || opening(lexicon_.strings) != nullptr;
    };
    std::string word;
    while (!rest_.empty() && !is_at_space() && !is_at_mark() &&
           !(lexicon_.comments_end_words && is_at_opening()))
      word += take(1);
    return word;
  }

  std::string take_enclosed(const Brackets& brackets, bool has_escapes) {
    const Place start = place_;
    take(brackets.open.size());
    std::string inside;
    while (!rest_.empty() && !rest_.starts_with(brackets.close)) {
      if (has_escapes && rest_.starts_with('\\')) take(1);
      inside += take(1);
    }
    if (rest_.empty() && brackets.close != "\n")
      start.fail(fmt::format("{} is never closed", brackets.open));
    take(brackets.close.size());
    return inside;
  }

  const Lexicon& lexicon_;
  std::string_view rest_;
  Place place_;
};

}  // namespace

std::vector<Token> tokens_of(const TextFile& file, const Lexicon& lexicon) {
  return Scanner(file, lexicon).scan();
}

std::string text_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) text += (text.empty() ? "" : " ") + token.text;
  return text;
}

}  // namespace dnscachesim::cli
