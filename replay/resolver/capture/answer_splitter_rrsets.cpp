// The parts of an answer where entries are RRsets, or share them.
#include "replay/resolver/capture/answer_splitter.h"
#include "replay/resolver/model/query.h"

namespace dnscachesim::replay {

using wire::Section;

void AnswerSplitter::split_by_rrset() {
  sole_rrset_ = {.ttl = static_cast<uint32_t>(lookup_->zone_lifetime),
                 .type = lookup_->event.message.qtype()};
  summary_ = lookup_->has_summary ? *lookup_->summary : AnswerSummary{.rrsets = {&sole_rrset_, 1}};
  // Parts borrow from these two, which must not move. No record is in more than one part.
  keys_.resize(std::max(keys_.size(), summary_.rrsets.size() + 2));
  records_.clear();
  records_.reserve(whole_.records.size());
  follow_aliases();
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
    if (summary_.rrset_of(i) == rrset && record.type == wire::type::kCname && !record.data.empty())
      return wire::Name(record.data);
  }
  return std::nullopt;
}

void AnswerSplitter::follow_aliases() {
  aliases_.clear();
  const uint16_t qtype = lookup_->event.message.qtype();
  if (qtype == wire::type::kCname || qtype == wire::type::kAny) return;  // RFC 1034 §4.3.2
  wire::Name name = key_->name();
  for (size_t i = 0; i < summary_.rrsets.size() && std::ssize(aliases_) < kMostAliases;) {
    const bool is_next = owner_of(i) == name && std::ranges::count(aliases_, i, &Alias::rrset) == 0;
    const std::optional<wire::Name> target = is_next ? alias_target(i) : std::nullopt;
    if (target) name = aliases_.emplace_back(Alias{i, *target}).target;
    i = target ? 0 : i + 1;
  }
}

// Each alias is an entry, and so is what the chain ends in, under its last name (RFC 6604 §3).
void AnswerSplitter::add_rrsets() {
  const std::span<const Rrset> rrsets = summary_.rrsets;
  const cache::KeyFields question = key_->fields();
  const bool is_denial = summary_.kind == cache::AnswerKind::kNegative;
  const auto is_alias = [&](size_t i) {
    return std::ranges::count(aliases_, i, &Alias::rrset) > 0;
  };
  const auto key_of = [&](size_t i) -> cache::KeyFields {
    const Bytes tag = rrsets[i].section == Section::kAnswer ? question.tag : Bytes();  // RFC 7871
    return {owner_of(i), rrsets[i].type, question.rclass, question.authenticated, tag};
  };
  cache::KeyFields end = question;
  for (const Alias& alias : aliases_) {
    add_part(Role::kNeeded, key_of(alias.rrset), [&](size_t i) {
      return i == alias.rrset;
    })->alias_target = end.name = alias.target;
  }
  if (model_.nxdomain_covers_types && whole_.rcode == wire::rcode::kNxDomain) end.type = kEveryType;
  const RrsetTest is_in_end = [&](size_t i) {
    if (rrsets[i].section != Section::kAnswer) return is_denial;
    return !is_denial && owner_of(i) == end.name && !is_alias(i);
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
    if (is_alias(i) || is_in_end(i)) continue;
    add_part(Role::kExtra, key_of(i), [i](size_t other) { return other == i; })->alias_target =
        alias_target(i);
  }
}

// From the end of the chain back to the question, as a resolver builds an answer. What follows
// the last alias is a message of its own.
void AnswerSplitter::add_shared_rrsets() {
  const cache::KeyFields question = key_->fields();
  for (size_t i = summary_.rrsets.size(); i-- > 0;) {
    const Rrset& rrset = summary_.rrsets[i];
    if (rrset.section != Section::kAnswer) continue;
    if (!aliases_.empty() && aliases_.back().rrset == i) {
      cache::KeyFields end = question;
      end.name = aliases_.back().target;
      add_part(Role::kExtra, end, [i](size_t other) { return other > i; });
    }
    AnswerPart& part = parts_.emplace_back();
    part.role = Role::kShared;
    part.key = shared_key(owner_of(i), rrset.type, *key_);
    part.lifetime = std::min(whole_.records[rrset.first_record].ttl, kLongestTtl);
    part.alias_target = alias_target(i);
  }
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
