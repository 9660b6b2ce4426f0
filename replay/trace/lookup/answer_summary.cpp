#include "replay/trace/lookup/answer_summary.h"

#include "cache/rules/key_rule.h"

namespace dnscachesim::replay {
namespace {

using cache::AnswerKind;

// Signatures join the RRsets that they cover, and TSIG is never stored.
bool is_sole_rrset(const wire::Message& response) {
  return response.sole_rrset_ttl() && !response.has_flag(wire::flag::kTruncated) &&
         response.rcode() == wire::rcode::kNoError && response.qtype() != wire::type::kRrsig &&
         response.qtype() != wire::type::kTsig;
}

}  // namespace

// A zone may give each subnet another TTL, in the answer section (RFC 7871 §7.3.1). A negative
// answer's SOA has another TTL than the same record has as an answer.
cache::KeyHash hash_of_rrset(const Lookup& lookup, wire::Name owner, uint16_t type,
                             wire::Section section, bool is_negative_soa) {
  static constexpr std::array<uint8_t, 1> kNegativeTag{0};
  const wire::Message& response = lookup.event.message;
  cache::TagBuffer subnet;
  Bytes tag = is_negative_soa ? Bytes(kNegativeTag) : Bytes();
  if (!lookup.has_plain_key && section == wire::Section::kAnswer)
    tag = cache::key_fields_of(response, subnet).tag;
  if (tag.empty() && type == response.qtype() && owner == lookup.question.name())
    return lookup.question.hash();
  cache::KeyBuffer bytes;
  return cache::Key::encode({owner, type, response.qclass(), true, tag}, bytes.data()).hash();
}

std::span<AnswerSummary> AnswerSummaries::summarize(std::span<Lookup> lookups,
                                                    wire::AnswerReader& reader) {
  constexpr size_t kAhead = 3;
  summaries_.clear();
  summaries_.reserve(lookups.size());
  starts_.clear();
  rrsets_.clear();
  rrset_by_record_.clear();
  summarized_.clear();
  for (Lookup& lookup : lookups) {
    if (!is_sole_rrset(lookup.event.message)) summarized_.push_back(&lookup);
  }
  for (size_t i = 0; i < summarized_.size(); ++i) {
    if (i + kAhead < summarized_.size()) summarized_[i + kAhead]->preload_response();
    Lookup& lookup = *summarized_[i];
    add(lookup, reader);
    lookup.has_summary = true;
    lookup.summary = &summaries_.back();
  }
  starts_.push_back({rrsets_.size(), rrset_by_record_.size()});
  for (size_t i = 0; i < summaries_.size(); ++i) {
    const Place start = starts_[i];
    const Place end = starts_[i + 1];
    summaries_[i].rrsets = std::span(rrsets_).subspan(start.rrset, end.rrset - start.rrset);
    summaries_[i].rrset_by_record =
        std::span(rrset_by_record_).subspan(start.record, end.record - start.record);
  }
  return summaries_;
}

[[gnu::flatten, gnu::noinline]] void AnswerSummaries::add(const Lookup& lookup,
                                                          wire::AnswerReader& reader) {
  const wire::Message& response = lookup.event.message;
  starts_.push_back({rrsets_.size(), rrset_by_record_.size()});
  AnswerSummary& summary = summaries_.emplace_back();
  summary.kind = AnswerKind::kUnusable;
  summary.is_negative = response.rcode() == wire::rcode::kNxDomain;
  if (response.has_flag(wire::flag::kTruncated)) return;

  const wire::Answer answer = reader.skim(response, lookup.question.name());
  summary.kind = cache::kind_of(answer, response.qtype());
  summary.is_negative |= summary.kind == AnswerKind::kNegative;
  summary.has_dnssec = cache::has_dnssec_proofs(answer.records, response.qtype());
  if (summary.kind == AnswerKind::kUnusable) return;
  for (size_t i = 0; i < answer.records.size(); ++i) {
    const wire::Record& record = answer.records[i];
    const size_t at = join_rrset(lookup, answer.records, i);
    rrset_by_record_.push_back(static_cast<uint16_t>(at - starts_.back().rrset));
    Rrset& rrset = rrsets_[at];
    rrset.most_ttl = std::min(rrset.most_ttl, cache::most_ttl(record, summary.kind));
    rrset.ttl = std::min({rrset.ttl, record.ttl, rrset.most_ttl});  // RFC 2181 §5.2
  }
}

// The place in `rrsets_` of the RRset that a record belongs to.
size_t AnswerSummaries::join_rrset(const Lookup& lookup, std::span<const wire::Record> records,
                                   size_t index) {
  const wire::Record& record = records[index];
  const bool is_signature = record.type == wire::type::kRrsig && !record.data.empty();
  const uint16_t type = is_signature ? load_be16(record.data.data()) : record.type;
  for (size_t i = rrsets_.size();
       i-- > starts_.back().rrset && rrsets_[i].section == record.section;) {
    if (rrsets_[i].type == type && records[rrsets_[i].first_record].owner == record.owner) return i;
  }
  Rrset& rrset = rrsets_.emplace_back();
  rrset.hash = hash_of_rrset(lookup, record.owner, type, record.section,
                             cache::is_negative_soa(record, summaries_.back().kind));
  rrset.ttl = record.ttl;
  rrset.type = type;
  rrset.first_record = static_cast<uint16_t>(index);
  rrset.section = record.section;
  return rrsets_.size() - 1;
}

}  // namespace dnscachesim::replay
