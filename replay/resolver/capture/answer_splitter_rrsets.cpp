// The parts of an answer where entries are RRsets, or share them.
#include "replay/resolver/capture/answer_splitter.h"
#include "replay/resolver/model/query.h"

namespace dnscachesim::replay {

using wire::Section;

void AnswerSplitter::split_by_rrset() {
  sole_rrset_ = {.ttl = static_cast<uint32_t>(lookup_->zone_lifetime),
                 .type = lookup_->event.message.qtype()};
  summary_ = lookup_->has_summary ? *lookup_->summary : AnswerSummary{.rrsets = {&sole_rrset_, 1}};
  // Parts borrow from these two, which must not move. No record is in more than two parts.
  keys_.resize(std::max(keys_.size(), summary_.rrsets.size() + 2));
  records_.clear();
  records_.reserve(2 * whole_.records.size());
  follow_aliases(whole_.records, key_->name(), lookup_->event.message.qtype(), aliases_);
  for (size_t& alias : aliases_) alias = summary_.rrset_of(alias);
  if (model_.storage == Storage::kRrsets) {
    add_rrsets();
  } else {
    add_shared_rrsets();
    add_whole();
  }
}

wire::Name AnswerSplitter::owner_of(size_t rrset) const {
  return whole_.records[summary_.rrsets[rrset].first_record].owner;
}

std::optional<wire::Name> AnswerSplitter::alias_target(size_t rrset) const {
  const Rrset& set = summary_.rrsets[rrset];
  if (set.type != wire::type::kCname || set.section != Section::kAnswer) return std::nullopt;
  for (size_t i = set.first_record; i < whole_.records.size(); ++i) {
    const wire::Record& record = whole_.records[i];
    if (summary_.rrset_of(i) == rrset && is_alias(record)) return wire::Name(record.data);
  }
  return std::nullopt;
}

// Above 0 for the chain's aliases alone.
uint8_t AnswerSplitter::links_after(size_t rrset) const {
  return static_cast<uint8_t>(aliases_.end() - std::ranges::find(aliases_, rrset));
}

wire::Name AnswerSplitter::last_name() const {
  return (aliases_.empty() ? std::nullopt : alias_target(aliases_.back())).value_or(key_->name());
}

// Each alias is an entry, and so is what the chain ends in, under its last name (RFC 6604 §3).
void AnswerSplitter::add_rrsets() {
  const std::span<const Rrset> rrsets = summary_.rrsets;
  const cache::KeyFields question = key_->fields();
  const bool is_denial = summary_.kind == cache::AnswerKind::kNegative;
  const auto key_of = [&](size_t i) -> cache::KeyFields {
    const Bytes tag = rrsets[i].section == Section::kAnswer ? question.tag : Bytes();  // RFC 7871
    return {owner_of(i), rrsets[i].type, question.rclass, question.authenticated, tag};
  };
  for (const size_t alias : aliases_) add_rrset(Role::kNeeded, key_of(alias), alias);
  cache::KeyFields end = question;
  end.name = last_name();
  if (model_.nxdomain_covers_types && whole_.rcode == wire::rcode::kNxDomain) end.type = kEveryType;
  const RrsetTest is_in_end = [&](size_t i) {
    if (rrsets[i].section != Section::kAnswer) return is_denial;
    return !is_denial && owner_of(i) == end.name && links_after(i) == 0;
  };
  AnswerPart* last = add_part(Role::kNeeded, end, is_in_end);
  if (last == nullptr) {  // a chain that leads to nothing answers only as a whole
    parts_.clear();
    add_whole();
    return;
  }
  for (size_t i = 0; i < rrsets.size() && end.type == wire::type::kCname; ++i) {
    if (is_in_end(i) && alias_target(i)) last->alias_target = alias_target(i);
  }
  for (size_t i = 0; i < rrsets.size(); ++i) {
    if (links_after(i) == 0 && !is_in_end(i)) add_rrset(Role::kExtra, key_of(i), i);
  }
}

// From the end of the chain back to the question, as a resolver builds an answer. What follows
// the last alias is a message of its own.
void AnswerSplitter::add_shared_rrsets() {
  for (size_t i = summary_.rrsets.size(); i-- > 0;) {
    if (!aliases_.empty() && aliases_.back() == i) {
      cache::KeyFields end = key_->fields();
      end.name = last_name();
      add_part(Role::kExtra, end, [i](size_t other) { return other > i; });
    }
    const Rrset& rrset = summary_.rrsets[i];
    add_rrset(Role::kShared, shared_fields(owner_of(i), rrset.type, key_->fields(), rrset.section),
              i);
    parts_.back().is_aside = rrset.section != Section::kAnswer;
  }
}

void AnswerSplitter::add_rrset(Role role, const cache::KeyFields& key, size_t rrset) {
  AnswerPart& part = *add_part(role, key, [rrset](size_t other) { return other == rrset; });
  part.alias_target = alias_target(rrset);
  part.links_after = links_after(rrset);
}

// Null if it includes no RRset. The result lasts until the next part is added.
AnswerPart* AnswerSplitter::add_part(Role role, const cache::KeyFields& key,
                                     const RrsetTest& includes) {
  const size_t first = records_.size();
  uint32_t zone_lifetime = kLongestTtl;
  for (size_t i = 0; i < whole_.records.size(); ++i) {
    const size_t rrset = summary_.rrset_of(i);
    if (!includes(rrset)) continue;
    records_.push_back(whole_.records[i]);
    zone_lifetime = std::min(zone_lifetime, zone_ttl(*lookup_, summary_.rrsets[rrset]));
  }
  const std::span<const wire::Record> records = std::span(records_).subspan(first);
  if (records.empty()) return nullptr;

  AnswerPart& part = parts_.emplace_back();
  part.role = role;
  part.key = cache::Key::encode(key, keys_[parts_.size() - 1].data());
  part.is_negative = summary_.is_negative && records.back().section != Section::kAnswer;
  part.has_dnssec = cache::has_dnssec_proofs(records, key.type);
  part.lifetime = std::min(std::ranges::min(records, {}, &wire::Record::ttl).ttl, kLongestTtl);
  part.zone_lifetime = zone_lifetime;
  part.contents = whole_;
  part.contents.records = records;
  if (!part.is_negative) part.contents.rcode = wire::rcode::kNoError;
  return &part;
}

}  // namespace dnscachesim::replay
