#include "replay/resolver/model/step_note.h"

#include "cache/base/split_mix.h"

namespace dnscachesim::replay {
namespace {

// Of what a client acts on: signatures and the other sections may differ without a change.
uint32_t digest_of(const wire::Answer& answer) {
  uint64_t digest = answer.rcode;
  for (const wire::Record& record : answer.records) {
    if (record.section == wire::Section::kAnswer && record.type != wire::type::kRrsig)
      digest += replay::digest_of(record);
  }
  return static_cast<uint32_t>(digest);
}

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

bool is_within(wire::Name name, wire::Name zone) {
  while (name.size() > zone.size()) name = name.parent();
  return name == zone;
}

bool is_denied_by_own_zone(wire::Name name, const Plan& plan, const Lookup& demand) {
  if (!demand.has_outline || demand.outline->kind != cache::AnswerKind::kNegative) return false;
  const std::span<const wire::Record> records = plan.whole_answer(demand).records;
  return std::ranges::any_of(demand.outline->rrsets, [&](const Rrset& rrset) {
    return rrset.type == wire::type::kSoa && is_within(name, records[rrset.first_record].owner);
  });
}

EntryShape shape_of(const Plan& plan, size_t step) {
  const wire::Name name = plan.key(step).name();
  const Lookup& demand = plan.demand(step);
  const auto wire_bytes = static_cast<uint32_t>(demand.event.message.bytes().size());
  EntryShape shape = shape_of_records(plan.key(step), plan.answer(step));
  shape.was_asked = name == demand.question.name();
  shape.wire_bytes = shape.was_asked ? wire_bytes : 0;
  shape.denial_bytes = is_denied_by_own_zone(name, plan, demand) ? wire_bytes : 0;
  shape.is_negative = plan.steps().steps[step].is_negative;
  return shape;
}

}  // namespace

uint64_t digest_of(const wire::Record& record) {
  const uint64_t fields = uint64_t{record.type} << 32 | uint64_t{record.rclass} << 8 |
                          static_cast<uint8_t>(record.section);
  return mix_bits(mix_bits(cache::stable_hash(record.owner.bytes()) + fields) +
                  cache::stable_hash(record.data));
}

StepNote note_for(const Plan& plan, size_t step, uint32_t zone_lifetime, const Model& model) {
  StepNote note{.zone_lifetime = zone_lifetime,
                .answer_digest = model.tracks_freshness ? digest_of(plan.answer(step)) : 0};
  if (model.sizes) {
    const EntryShape shape = shape_of(plan, step);
    note.setting_bytes = model.sizes->setting.bytes(shape);
    note.reported_bytes = model.sizes->reported.bytes(shape);
    note.resident_bytes = model.sizes->resident.bytes(shape);
  }
  return note;
}

}  // namespace dnscachesim::replay
