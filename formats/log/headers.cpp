#include "formats/log/headers.h"

#include "formats/log/fields.h"

namespace dnscachesim::formats::log {
namespace {

// Each `take` function here takes one header off `text`, or leaves both arguments alone.

bool is_name(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '.' || c == '_' || c == '/';
  });
}

bool is_rfc3339(std::string_view word) {
  constexpr size_t kDateSize = sizeof "2026-03-14" - 1, kLeastSize = sizeof "2026-03-14T10:00:01";
  return word.size() >= kLeastSize && word[kDateSize] == 'T' && is_digit(word[0]) &&
         size_before(word, [](auto c) {
           return (c < '+') | (c == ',') | (c == ';') | (c > 'Z');
         }) == word.size();
}

// A time of day, a year after it, or the journal's seconds since 1970 or since boot.
bool ends_time(std::string_view word) {
  if (word.ends_with(']')) return contains(word, '.') && !std::ranges::any_of(word, is_letter);
  if (word.starts_with('<')) take_until(word, '>');
  if (word.empty() || !is_digit(word[0])) return word == "AM" || word == "PM";
  if (!contains(word, ':')) return to_number<double>(word).has_value();
  return word.size() < sizeof "hh:mm:ss.uuuuuu" + 3 ? !contains(word, "::") : is_rfc3339(word);
}

// `<30>1 TIME HOST PROGRAM PID MSGID [STRUCTURED DATA] ` (RFC 5424 §6)
bool take_rfc5424(std::string_view& text, std::string_view& host) {
  std::string_view rest = text;
  if (rest.starts_with('<')) take_until(rest, '>');
  if (!take(rest, "1 ") || !is_rfc3339(take_word(rest))) return false;
  if (const std::string_view named = take_word(rest); named != "-") host = named;
  for (int field = 0; field < 3; ++field) take_word(rest);
  while (rest.starts_with('[')) {
    size_t end = 0;
    while (end < rest.size() && rest[end] != ']') end += rest[end] == '\\' ? 2 : 1;
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  take(rest, "- ");
  take(rest, " ");
  take(rest, "\uFEFF");
  text = rest;
  return true;
}

// `TIME HOST TAG[PID]: ` (RFC 3164 §4.1), perhaps with no host; or a tag with its number alone.
bool take_rfc3164(std::string_view& text, std::string_view& host) {
  constexpr size_t kLongest = 160;
  const std::string_view start = text.substr(0, kLongest);
  const size_t colon = start.find(": ");
  if (colon == kNotFound) return false;
  std::string_view before = start.substr(0, colon);
  const auto take_last_word = [&] {
    const std::string_view word = last_word(before);
    before.remove_suffix(std::min(before.size(), word.size() + 1));
    return word;
  };
  std::string_view pid = take_last_word();
  if (!is_name(take_until(pid, '['))) return false;
  if (before.empty()) {
    if (!pid.ends_with(']')) return false;
  } else if (const std::string_view word = take_last_word(); !ends_time(word)) {
    if (!(is_name(word) || parse_address(word)) || !ends_time(take_last_word())) return false;
    host = word;
  }
  text.remove_prefix(colon + 2);
  return true;
}

// `I0314 10:00:01.495380       1 nanny.go:108] `
bool take_klog(std::string_view& text, std::string_view& /*host*/) {
  if (text.size() < 6 || text[5] != ' ' || !contains("IWEF", text[0]) ||
      !to_number<uint16_t>(text.substr(1, 4))) {
    return false;
  }
  const size_t end = text.find("] ");
  if (end != kNotFound) text.remove_prefix(end + 2);
  return end != kNotFound;
}

// `[pod/NAME/CONTAINER] ` of kubectl, or `TIME stdout F ` of a container runtime, or its time
// alone.
bool take_container(std::string_view& text, std::string_view& host) {
  std::string_view rest = text;
  if (take(rest, "[pod/")) {
    host = take_until(rest, '/');
    take_until(rest, ' ');
  } else {
    if (!is_rfc3339(take_until(rest, ' '))) return false;
    if (rest.empty() || contains(" ,;|\t", rest[0])) return false;  // the first cell of a table
    if (!take(rest, "stdout F ")) take(rest, "stderr F ");
  }
  text = rest;
  return true;
}

}  // namespace

[[gnu::flatten]] void take_headers(Line& line) {
  std::string_view& text = line.message;
  std::string_view host;
  while (!text.starts_with('{') && (take_rfc5424(text, host) || take_klog(text, host) ||
                                    take_rfc3164(text, host) || take_container(text, host))) {
  }
  if (!host.empty()) line.host = host;  // a relay's header comes before that of the writer
}

}  // namespace dnscachesim::formats::log
