#include "formats/log/zeek_row.h"

#include "formats/log/fields.h"
#include "formats/log/text.h"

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

bool ZeekRow::is_on_dns_port(Output& output) const {
  if (entry.server_port == 0 || output.options().is_dns_port(entry.server_port)) return true;
  output.skip(Skip::kOtherPort);
  return false;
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
