#include "formats/log/notices.h"

#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr std::string_view kRepeatMark = "message repeated ";
constexpr uint32_t kMostRepeats = 10'000;

}  // namespace

uint32_t Repeats::unfold(const Line& line) {
  const bool may_be_folded = line.text.ends_with(']') || line.text.ends_with(" times") ||
                             line.text.ends_with(" time") || line.text.ends_with(" ---");
  const size_t mark = may_be_folded ? line.text.find(kRepeatMark) : kNotFound;
  if (mark == kNotFound) {
    last_message_ = line.message;
    if (last_host_ != line.host) last_host_ = line.host;
    return 0;
  }
  std::string_view before = line.text.substr(0, mark);
  std::string_view rest = line.text.substr(mark + kRepeatMark.size());
  const uint32_t count = to_number<uint32_t>(take_word(rest)).value_or(0);
  if (count > kMostRepeats) return 0;
  if (take(rest, "times: [") && rest.ends_with(']')) {  // rsyslog's
    text_.assign(before).append(trim(rest.substr(0, rest.size() - 1)));
    return count;
  }
  // BSD's `TIME HOST last message repeated 3 times`, which has no tag.
  if (!before.ends_with("last ") || last_message_.empty() || !contains(before, last_host_))
    return 0;
  before.remove_suffix(sizeof "last");
  if (before.ends_with("--- ")) before.remove_suffix(sizeof "---");
  text_.assign(before).append(before.ends_with(": ") ? "" : "syslogd: ").append(last_message_);
  return count;
}

bool tells_of_loss(std::string_view text) {
  if (contains(text, "Suppressed ")) return contains(text, " messages from ");  // the journal
  if (contains(text, "Missed ")) return contains(text, " messages");
  return contains(text, "due to rate-limiting") ||  // rsyslog
         contains(text, " log entries lost");       // dnsmasq
}

}  // namespace dnscachesim::formats::log
