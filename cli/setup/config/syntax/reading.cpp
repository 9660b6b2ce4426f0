#include "cli/setup/config/syntax/reading.h"

#include <algorithm>
#include <cctype>

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kBearing[] = {
    // What is kept, and for how long
    "cache", " ttl ", " prefetch ", " predict ", " prefill ", " stale ", " expired ", " subnet ",
    " ecs ",
    // Answers that are made from others
    " nxdomain ", " nsec ", " synth ", " dns64 ",
    // Names that are answered from elsewhere
    " local zone ", " local data ", " auth zone", " stub zone ", " forward zones ", " rpz ",
    " response policy ", " policy add ", " etc hosts ", " spoof ", " pool action ",
    // Code, which may do anything
    " lua ", " python script ", " dofile ", " include directory "};

constexpr std::string_view kHarmless[] = {" allow query cache ",  " cache storage ",
                                          " cache hit response ", " infra ",
                                          " stack cache ",        " log "};

// `setECSOverride` as ` set ecs override `.
std::string in_spaced_words(std::string_view name) {
  const auto at = [&](size_t index) -> unsigned char {
    return index < name.size() ? name[index] : 0;
  };
  std::string words = " ";
  for (size_t i = 0; i < name.size(); ++i) {
    const bool starts_word =
        std::isupper(at(i)) && (std::islower(at(i - 1)) || std::islower(at(i + 1)));
    if ((starts_word || !std::isalnum(at(i))) && words.back() != ' ') words += ' ';
    if (std::isalnum(at(i))) words += static_cast<char>(std::tolower(at(i)));
  }
  return words + ' ';
}

}  // namespace

bool bears_on_cache(std::string_view name) {
  const std::string words = in_spaced_words(name);
  const auto is_among = [&](std::string_view part) { return words.find(part) != words.npos; };
  return std::ranges::any_of(kBearing, is_among) && std::ranges::none_of(kHarmless, is_among);
}

}  // namespace dnscachesim::cli
