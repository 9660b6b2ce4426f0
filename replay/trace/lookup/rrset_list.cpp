#include "replay/trace/lookup/rrset_list.h"

namespace dnscachesim::replay {
namespace {

using cache::AnswerKind;

// Signatures join the RRsets that they cover, and TSIG is never stored.
bool is_sole_rrset(const wire::Message& response) {
  return response.sole_rrset_ttl() && !response.has_flag(wire::flag::kTruncated) &&
         response.rcode() == wire::rcode::kNoError && response.qtype() != wire::type::kRrsig &&
         response.qtype() != wire::type::kTsig;
}

// A negative answer's SOA has another TTL than the same record has as an answer.
cache::KeyHash hash_of_rrset(const Lookup& demand, wire::Name owner, uint16_t type,
                             bool is_negative_soa) {
  static constexpr std::array<uint8_t, 1> kNegativeTag{0};
  const wire::Message& response = demand.event.message;
  if (!is_negative_soa && type == response.qtype() && owner == demand.question.name())
    return demand.question.hash();
  const Bytes tag = is_negative_soa ? Bytes(kNegativeTag) : Bytes();
  cache::KeyBuffer bytes;
  return cache::Key::encode({owner, type, response.qclass(), true, tag}, bytes.data()).hash();
}

}  // namespace

std::span<RrsetList> RrsetLists::draw(std::span<Lookup> demands, wire::AnswerReader& reader) {
  constexpr size_t kAhead = 3;
  outlines_.clear();
  outlines_.reserve(demands.size());
  starts_.clear();
  rrsets_.clear();
  rrset_by_record_.clear();
  outlined_.clear();
  for (Lookup& demand : demands) {
    if (!is_sole_rrset(demand.event.message)) outlined_.push_back(&demand);
  }
  for (size_t i = 0; i < outlined_.size(); ++i) {
    if (i + kAhead < outlined_.size()) outlined_[i + kAhead]->preload_response();
    Lookup& demand = *outlined_[i];
    add(demand, reader);
    demand.has_outline = true;
    demand.outline = &outlines_.back();
  }
  starts_.push_back({rrsets_.size(), rrset_by_record_.size()});
  for (size_t i = 0; i < outlines_.size(); ++i) {
    const Place start = starts_[i];
    const Place end = starts_[i + 1];
    outlines_[i].rrsets = std::span(rrsets_).subspan(start.rrset, end.rrset - start.rrset);
    outlines_[i].rrset_by_record =
        std::span(rrset_by_record_).subspan(start.record, end.record - start.record);
  }
  return outlines_;
}

[[gnu::flatten, gnu::noinline]] void RrsetLists::add(const Lookup& demand,
                                                     wire::AnswerReader& reader) {
  const wire::Message& response = demand.event.message;
  starts_.push_back({rrsets_.size(), rrset_by_record_.size()});
  RrsetList& outline = outlines_.emplace_back();
  outline.kind = AnswerKind::kUnusable;
  outline.is_negative = response.rcode() == wire::rcode::kNxDomain;
  if (response.has_flag(wire::flag::kTruncated)) return;

  const wire::Answer answer = reader.skim(response, demand.question.name());
  outline.kind = cache::kind_of(answer, response.qtype());
  outline.is_negative |= outline.kind == AnswerKind::kNegative;
  outline.has_dnssec = cache::has_dnssec_proofs(answer.records, response.qtype());
  if (outline.kind == AnswerKind::kUnusable) return;
  for (size_t i = 0; i < answer.records.size(); ++i) {
    const wire::Record& record = answer.records[i];
    const size_t at = join_rrset(demand, answer.records, i);
    rrset_by_record_.push_back(static_cast<uint16_t>(at - starts_.back().rrset));
    Rrset& rrset = rrsets_[at];
    rrset.most_ttl = std::min(rrset.most_ttl, cache::most_ttl(record, outline.kind));
    rrset.ttl = std::min({rrset.ttl, record.ttl, rrset.most_ttl});  // RFC 2181 §5.2
  }
}

// The place in `rrsets_` of the RRset that a record belongs to.
size_t RrsetLists::join_rrset(const Lookup& demand, std::span<const wire::Record> records,
                              size_t index) {
  const wire::Record& record = records[index];
  const bool is_signature = record.type == wire::type::kRrsig && !record.data.empty();
  const uint16_t type = is_signature ? load_be16(record.data.data()) : record.type;
  for (size_t i = rrsets_.size();
       i-- > starts_.back().rrset && rrsets_[i].section == record.section;) {
    if (rrsets_[i].type == type && records[rrsets_[i].first_record].owner == record.owner) return i;
  }
  Rrset& rrset = rrsets_.emplace_back();
  rrset.hash = hash_of_rrset(demand, record.owner, type,
                             cache::is_negative_soa(record, outlines_.back().kind));
  rrset.ttl = record.ttl;
  rrset.type = type;
  rrset.first_record = static_cast<uint16_t>(index);
  rrset.section = record.section;
  return rrsets_.size() - 1;
}

}  // namespace dnscachesim::replay
