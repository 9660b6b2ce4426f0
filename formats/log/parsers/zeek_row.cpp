#include "formats/log/parsers/zeek_row.h"

#include "formats/log/fields.h"
#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

// For an answer that is no address. Zeek prints most types that are not names as `TYPE details`.
LoggedRecord record_for(std::string_view answer, uint16_t qtype) {
  if (take(answer, "<unknown type=")) {
    return {.type = to_number<uint16_t>(take_until(answer, '>')).value_or(qtype)};
  }
  if (contains(answer, ' ')) {
    const std::string_view word = take_word(answer);
    const uint16_t type =
        to_number<uint16_t>(word) ? qtype : wire::type_from_text(word).value_or(qtype);
    if (type != wire::type::kTxt) return {.type = type};
    take_word(answer);  // the length
    return {.type = type, .data = answer};
  }
  const wire::DataShape shape = wire::shape_of(qtype);
  const bool asked_for_names = shape.names != 0 && shape.tail != wire::DataShape::kAnyTail;
  return {.type = asked_for_names ? qtype : wire::type::kCname, .data = answer};
}

// Zeek's scripts write no answer for these.
bool is_never_logged(uint16_t type) {
  constexpr uint16_t kHinfo = 13, kCaa = 257;
  return type == wire::type::kHttps || type == wire::type::kSvcb || type == kCaa || type == kHinfo;
}

// Zeek's TC is the query's. An empty response was truncated if its client asked again over TCP.
[[gnu::noinline]] void mark_truncated_before(const Entry& retry, Output& output) {
  constexpr int64_t kLongestPauseNs = 2 * kNanosPerSecond;
  Event* last = output.find_recent_like(retry);
  if (last != nullptr && last->transport == Transport::kUdp && last->message.is_response() &&
      last->message.rcode() == wire::rcode::kNoError &&
      last->message.count(wire::Section::kAnswer) == 0 &&
      std::abs(retry.time_ns - last->time_ns) <= kLongestPauseNs) {
    output.set_flag(*last, wire::flag::kTruncated);
  }
}

}  // namespace

void ZeekRow::clear() {
  reset(entry);
  entry.side = Side::kUnknown;  // a sensor sees both sides of a resolver
  entry.has_time_of_query = true;
  query.reset();
  qtype.reset();
  rcode.reset();
  answers.clear();
  ttls.clear();
}

void ZeekRow::set_z(uint16_t bits) {
  entry.set_flag(wire::flag::kAuthenticData, (bits & 2) != 0);
  entry.set_flag(wire::flag::kCheckingDisabled, (bits & 1) != 0);
}

[[gnu::flatten]] void ZeekRow::add_to(Output& output) {
  const bool saw_query = qtype.has_value();
  if (LoggedRecord last;
      !saw_query && !answers.empty() && read_address_record(answers.back(), last)) {
    qtype = last.type;  // Zeek takes the type from the query alone
  }
  if (!query || !qtype) {
    output.skip(Skip::kNoQuestion);
    return;
  }
  entry.name = query->empty() ? "." : *query;
  entry.type = *qtype;
  if (is_stream(entry.transport)) mark_truncated_before(entry, output);
  if (!rcode) {
    entry.make_query();
    output.add(entry);
    return;
  }
  type_answers();
  const bool has_ttls = ttls.size() == answers.size() &&
                        std::ranges::all_of(ttls, [](auto ttl) { return ttl.has_value(); });
  // Zeek notes RA only with the first answer.
  const bool offers_recursion = answers.empty()
                                    ? (entry.flags & wire::flag::kRecursionDesired) != 0
                                    : (entry.flags & wire::flag::kRecursionAvailable) != 0;
  entry.make_response(*rcode & 0xFFF, has_ttls ? Detail::kTtls : Detail::kRecords);
  if (is_never_logged(entry.type) && *rcode == wire::rcode::kNoError &&
      std::ranges::count(records_, entry.type, &LoggedRecord::type) == 0) {
    entry.detail = has_ttls ? Detail::kAliases : Detail::kRcode;
  }
  entry.set_flag(wire::flag::kRecursionAvailable, offers_recursion);
  entry.records = records_;
  if (saw_query) {
    output.add_with_query(entry);
  } else {
    output.add(entry);
  }
}

void ZeekRow::type_answers() {
  records_.clear();
  for (size_t i = 0; i < answers.size(); ++i) {
    LoggedRecord& record = records_.emplace_back();
    if (!read_address_record(answers[i], record)) record = record_for(answers[i], entry.type);
    if (i < ttls.size()) record.ttl = ttls[i].value_or(0);
  }
}

}  // namespace dnscachesim::formats::log
