// The steps of models whose entries are RRsets, or share them.
#include "replay/resolver/model/planner.h"
#include "replay/trace/history/key_history.h"

namespace dnscachesim::replay {

using wire::Section;

// A positive or negative answer that is being split.
struct Planner::Whole {
  const Lookup& demand;
  const cache::Key& key;
  const RrsetList& outline;
  std::span<const wire::Record> records;
  Step step;

  // Where the RRset leads, if it is a CNAME that the question follows.
  std::optional<wire::Name> alias_target(size_t rrset) const {
    const Rrset& set = outline.rrsets[rrset];
    if (set.type != wire::type::kCname || set.section != Section::kAnswer) return std::nullopt;
    for (size_t i = set.first_record; i < records.size(); ++i) {
      if (outline.rrset_of(i) == rrset && records[i].type == wire::type::kCname &&
          !records[i].data.empty() && !wire::was_asked_for(records[i], step.qtype)) {
        return wire::Name(records[i].data);
      }
    }
    return std::nullopt;
  }
};

// Puts the steps for an answer's pieces in place of the one for the whole, or before it.
void Planner::split_last_step(const Lookup& demand, const cache::Key& key) {
  const Step step = plan_.steps_.back();
  plan_.steps_.pop_back();
  Rrset sole{.hash = demand.question.hash(), .ttl = demand.zone_lifetime, .type = step.qtype};
  const RrsetList of_sole{.rrsets = {&sole, 1}};
  const Whole whole{demand, key, demand.has_outline ? *demand.outline : of_sole,
                    plan_.whole_answer(demand).records, step};
  if (model_.storage == Storage::kRrsets) {
    add_rrsets(whole);
    return;
  }
  add_shared_rrsets(whole);
  plan_.steps_.push_back(step);
  finish_step(demand, key, {}, demand.zone_lifetime);
}

// From the end of the chain back to the question, as a resolver builds an answer. What follows
// the last alias is an answer of its own.
void Planner::add_shared_rrsets(const Whole& whole) {
  const std::span<const Rrset> rrsets = whole.outline.rrsets;
  const cache::KeyFields question = whole.key.fields();
  bool has_last_target = false;
  for (size_t i = rrsets.size(); i-- > 0;) {
    if (rrsets[i].section != Section::kAnswer) continue;
    Step step = whole.step;
    if (const auto target = has_last_target ? std::nullopt : whole.alias_target(i)) {
      has_last_target = true;
      cache::KeyFields key = question;
      key.name = *target;
      step.role = Role::kExtra;
      add_piece(whole, step, key, i + 1, rrsets.size());
    }
    step.role = Role::kShared;
    step.hash =
        question.tag.empty() ? rrsets[i].hash : rrsets[i].hash ^ cache::stable_hash(question.tag);
    step.lifetime = std::min(model_.ttl.clamp(rrsets[i].ttl), kLongestTtl);
    plan_.steps_.push_back(step);
    finish_step(whole.demand, whole.key, {}, rrsets[i].ttl);
  }
}

// A denial is one entry, under the last name of the chain (RFC 6604 §3).
void Planner::add_rrsets(const Whole& whole) {
  constexpr uint16_t kEveryType = 0;  // in the key of an NXDOMAIN that covers all types
  const std::span<const Rrset> rrsets = whole.outline.rrsets;
  const cache::KeyFields question = whole.key.fields();
  const bool is_denial = whole.outline.kind == cache::AnswerKind::kNegative;
  cache::KeyFields denied = question;
  size_t i = 0;
  for (; i < rrsets.size(); ++i) {
    const bool is_answer = rrsets[i].section == Section::kAnswer;
    if (is_denial && !is_answer) break;
    if (is_denial) denied.name = whole.alias_target(i).value_or(denied.name);
    Step step = whole.step;
    step.role = is_answer ? Role::kNeeded : Role::kExtra;
    step.is_negative = false;
    const wire::Name owner = whole.records[rrsets[i].first_record].owner;
    const Bytes tag = is_answer ? question.tag : Bytes();  // RFC 7871 §7.3.1
    add_piece(whole, step, {owner, rrsets[i].type, question.rclass, question.authenticated, tag}, i,
              i + 1);
  }
  if (!is_denial) return;
  if (model_.nxdomain_covers_types && whole.demand.event.message.rcode() == wire::rcode::kNxDomain)
    denied.type = kEveryType;
  add_piece(whole, whole.step, denied, i, rrsets.size());
}

void Planner::add_piece(const Whole& whole, Step step, const cache::KeyFields& key,
                        size_t first_rrset, size_t end_rrset) {
  if (first_rrset == end_rrset) return;
  const Plan::Piece piece{static_cast<uint32_t>(first_rrset), static_cast<uint32_t>(end_rrset)};
  const std::span<const wire::Record> records = plan_.records_of(whole.demand, piece);
  uint32_t lifetime = kLongestTtl;
  for (const wire::Record& record : records) lifetime = std::min(lifetime, record.ttl);
  uint32_t zone_lifetime = kLongestTtl;
  for (size_t i = first_rrset; i < end_rrset; ++i)
    zone_lifetime = std::min(zone_lifetime, whole.outline.rrsets[i].ttl);

  OwnedKey& owned = plan_.new_key();
  owned.key = cache::Key::encode(key, owned.bytes.data());
  step.hash = owned.key.hash();
  step.lifetime = lifetime;
  step.has_dnssec = cache::has_dnssec_proofs(records, key.type);
  plan_.steps_.push_back(step);
  finish_step(whole.demand, owned.key, piece, zone_lifetime);
}

}  // namespace dnscachesim::replay
