#include "replay/resolver/capture/entry_shape.h"

#include "replay/trace/lookup/answer_summary.h"

namespace dnscachesim::replay {
namespace {

bool is_denied_by_own_zone(wire::Name name, const Lookup& lookup, const wire::Answer& whole) {
  if (!lookup.has_summary || lookup.summary->kind != cache::AnswerKind::kNegative) return false;
  return std::ranges::any_of(whole.records, [&](const wire::Record& record) {
    return record.type == wire::type::kSoa && is_within(name, record.owner);
  });
}

}  // namespace

EntryShape shape_of_records(const cache::Key& key, const wire::Answer& answer) {
  EntryShape shape{.name_bytes = static_cast<uint32_t>(key.name().size())};
  const wire::Record* previous = nullptr;
  for (const wire::Record& record : answer.records) {
    const bool is_signature = record.type == wire::type::kRrsig;
    const bool starts_rrset =
        previous == nullptr ||
        (!is_signature && (record.type != previous->type || record.owner != previous->owner));
    const auto count_in = [&](EntryShape::Records& records) {
      records.rrsets += starts_rrset ? 1 : 0;
      records.records += 1;
      records.signatures += is_signature ? 1 : 0;
      records.data_bytes += static_cast<uint32_t>(record.data.size());
    };
    count_in(shape.all);
    if (starts_rrset) previous = &record;
    if (record.owner == key.name() || previous->type == wire::type::kCname) count_in(shape.own);
  }
  return shape;
}

EntryShape shape_of(const AnswerPart& part, const Lookup& lookup, const wire::Answer& whole) {
  const wire::Name name = part.key.name();
  const auto wire_bytes = static_cast<uint32_t>(lookup.event.message.bytes().size());
  EntryShape shape = shape_of_records(part.key, part.contents);
  shape.was_asked = name == lookup.question.name();
  shape.wire_bytes = shape.was_asked ? wire_bytes : 0;
  shape.denial_bytes = is_denied_by_own_zone(name, lookup, whole) ? wire_bytes : 0;
  shape.is_negative = part.is_negative;
  return shape;
}

}  // namespace dnscachesim::replay
