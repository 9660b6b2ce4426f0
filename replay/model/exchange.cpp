#include "replay/model/exchange.h"

#include <algorithm>

#include "replay/traffic/plain_answers.h"

namespace dnscachesim::replay {
namespace {

using cache::AnswerKind;
using Tag = std::array<uint8_t, cache::kMaxTagSize>;

bool is_authenticated(const wire::Message& response, KeyRule::Cd rule) {
  const bool splits = rule == KeyRule::Cd::kSplits ||
                      (rule == KeyRule::Cd::kSplitsAaaa && response.qtype() == wire::type::kAaaa);
  return !splits || !response.has_flag(wire::flag::kCheckingDisabled);
}

Bytes subnet_tag(const formats::Event& event, EcsRule rule, cache::SubnetTag& out) {
  using Mode = EcsRule::Mode;
  if (rule.mode == Mode::kOff || (rule.mode != Mode::kPrefix && event.message.options().empty()))
    return {};
  std::optional<wire::ClientSubnet> subnet = event.message.client_subnet();
  if (rule.mode != Mode::kPrefix) {
    if (!subnet) return {};
    return cache::subnet_tag(
        *subnet, rule.mode == Mode::kScope ? subnet->scope_prefix : subnet->source_prefix, out);
  }
  if (!subnet) {
    const Bytes address = event.client.bytes();
    subnet = {
        .family = event.client.is_ipv4() ? wire::ClientSubnet::kIpv4 : wire::ClientSubnet::kIpv6,
        .source_prefix = static_cast<uint8_t>(8 * address.size())};
    put_bytes(subnet->address.data(), address);
  }
  const bool is_ipv4 = subnet->family == wire::ClientSubnet::kIpv4;
  return cache::subnet_tag(*subnet, is_ipv4 ? rule.ipv4_prefix : rule.ipv6_prefix, out);
}

// 0 for the commonest kind of query, which then needs no tag.
uint8_t query_variant(const formats::Event& event, KeyRule rule) {
  const wire::Message& response = event.message;
  unsigned variant = rule.dnssec_ok && response.dnssec_ok() ? 1 : 0;
  if (rule.whole_packet) {
    variant |= (response.has_edns() ? 2 : 0) |
               (response.has_flag(wire::flag::kRecursionDesired) ? 0 : 4) |
               (event.transport == formats::Transport::kStream ? 8 : 0);
  }
  return static_cast<uint8_t>(variant);
}

}  // namespace

void Exchange::open(const Demand& demand, const Model& model) {
  demand_ = &demand;
  qtype_ = message().qtype();
  transport_ = demand.event->transport;
  is_truncated_ = message().has_flag(wire::flag::kTruncated);
  cache::SubnetTag subnet;
  cache::KeyFields fields{message().qname(), message().qtype(), message().qclass(),
                          is_authenticated(message(), model.key.checking_disabled),
                          subnet_tag(*demand.event, model.ecs, subnet)};
  Tag tag;
  if (const uint8_t variant = query_variant(*demand.event, model.key); variant != 0) {
    uint8_t* end = put_bytes(tag.data(), fields.tag);
    *end++ = variant;
    fields.tag = {tag.data(), end};
  }
  own_key_.assign(fields, key_bytes_.data());
  key_ = &own_key_;
  key_is_plain_ = fields.authenticated && fields.tag.empty();
}

void Exchange::find_rrsets(bool always_reads) {
  const wire::Message& response = message();
  has_dnssec_ = false;
  rcode_ = response.rcode();
  is_read_ = always_reads || !response.sole_rrset_ttl() || rcode_ != wire::rcode::kNoError ||
             is_truncated() || !can_be_sole_rrset(qtype_);
  if (!is_read_) {
    kind_ = AnswerKind::kPositive;
    sole_ttl_ = response.sole_rrset_ttl().value_or(0);
    sole_rrset_ =
        key_is_plain_ ? key_->hash() : hash_of_rrset(key_->name(), response.qtype(), false);
    return;
  }

  rrsets_.clear();
  rrset_of_record_.clear();
  if (is_truncated()) {
    answer_ = {.rcode = rcode_};
    kind_ = AnswerKind::kUnusable;
    return;
  }
  answer_ = reader_.read(response, key_->name());
  kind_ = cache::kind_of(answer_, response.qtype());
  has_dnssec_ = cache::has_dnssec_proofs(answer_.records, response.qtype());
  for (const wire::Record& record : answer_.records)
    rrset_of_record_.push_back(static_cast<uint16_t>(join_rrset(record)));
}

size_t Exchange::join_rrset(const wire::Record& record) {
  const bool is_signature = record.type == wire::type::kRrsig && !record.data.empty();
  const uint16_t type = is_signature ? load_be16(record.data.data()) : record.type;
  const uint32_t ttl = cache::effective_ttl(record, kind_);
  for (size_t i = rrsets_.size(); i-- > 0 && rrsets_[i].section == record.section;) {
    if (rrsets_[i].type != type || rrsets_[i].owner != record.owner) continue;
    rrsets_[i].seen_ttl = std::min(rrsets_[i].seen_ttl, ttl);  // RFC 2181 §5.2
    return i;
  }
  const bool is_negative_soa = cache::is_negative_soa(record, kind_);
  const bool is_key = key_is_plain_ && !is_negative_soa && type == message().qtype() &&
                      record.owner == key_->name();
  rrsets_.push_back({is_key ? key_->hash() : hash_of_rrset(record.owner, type, is_negative_soa),
                     record.owner, type, record.section, ttl});
  return rrsets_.size() - 1;
}

// A negative answer's SOA has another TTL than the same record has as an answer.
cache::KeyHash Exchange::hash_of_rrset(wire::Name owner, uint16_t type,
                                       bool is_negative_soa) const {
  static constexpr std::array<uint8_t, 1> kNegativeTag{0};
  cache::KeyBuffer bytes;
  return cache::Key::encode({owner, type, message().qclass(), true,
                             is_negative_soa ? Bytes(kNegativeTag) : Bytes()},
                            bytes.data())
      .hash();
}

void Exchange::settle_rrsets(History& history, const cache::TtlLimits& limits) {
  zone_lifetime_ = kLongestTtl;
  lifetime_ = 0;
  if (kind_ == AnswerKind::kUnusable) return;
  for (Rrset& rrset : rrsets_) {
    rrset.zone_ttl = recover(history, rrset.hash, rrset.seen_ttl);
    zone_lifetime_ = std::min(zone_lifetime_, rrset.zone_ttl);
  }
  const std::span<wire::Record> records = reader_.records();
  for (size_t i = 0; i < records.size(); ++i) records[i].ttl = rrsets_[rrset_of(i)].zone_ttl;
  lifetime_ = std::min(cache::limit_ttls(records, kind_, limits), kLongestTtl);
}

const wire::Answer& Exchange::answer() {
  if (!is_read_) {
    answer_ = reader_.read(message(), key_->name());
    for (wire::Record& record : reader_.records()) record.ttl = lifetime_;
    is_read_ = true;
  }
  return answer_;
}

}  // namespace dnscachesim::replay
