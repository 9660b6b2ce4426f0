// One captured response on its way into a plan: its key, its RRsets and their recovered TTLs.
#pragma once

#include <vector>

#include "replay/model/history.h"
#include "replay/model/model.h"
#include "replay/traffic/demand.h"

namespace dnscachesim::replay {

/// With the signatures that cover it.
struct Rrset {
  cache::KeyHash hash = 0;
  wire::Name owner;
  uint16_t type = 0;
  wire::Section section = wire::Section::kAnswer;
  uint32_t seen_ttl = 0;
  uint32_t zone_ttl = 0;
};

/// Call `open`, `find_rrsets` and `settle_ttls` in turn. The demand's event must outlive all use.
class Exchange {
 public:
  void open(const Demand& demand, const Model& model);
  /// Stands for `open` and `find_rrsets` if the response is one RRset under a key of name, type and
  /// class alone. Needs `Model::keeps_plain_answers`.
  bool open_if_plain(const Demand& demand) {
    constexpr uint16_t kUnusualFlags = wire::flag::kTruncated | wire::flag::kCheckingDisabled;
    const wire::Message& response = demand.event->message;
    if (!response.sole_rrset_ttl() || response.has_flag(kUnusualFlags) ||
        response.rcode() != wire::rcode::kNoError || is_never_sole(response.qtype()) ||
        (!response.options().empty() && response.client_subnet())) {
      return false;
    }
    demand_ = demand;
    key_.assign({response.qname(), response.qtype(), response.qclass()}, key_bytes_.data());
    key_is_plain_ = true;
    is_read_ = has_dnssec_ = false;
    kind_ = cache::AnswerKind::kPositive;
    rcode_ = wire::rcode::kNoError;
    sole_rrset_ = key_.hash();
    return true;
  }
  /// Unless `always_reads`, a response with a sole RRset is not read until `answer` is called.
  void find_rrsets(bool always_reads);
  /// Fetches the pasts that `settle_ttls` and a miss will need.
  void prefetch(const History& history) const {
    history.prefetch(key_.hash());
    if (is_read_) {
      for (const Rrset& rrset : rrsets_) history.prefetch(rrset.hash);
    } else if (!key_is_plain_) {
      history.prefetch(sole_rrset_);
    }
  }
  void settle_ttls(History& history, const cache::TtlLimits& limits) {
    ttl_was_lowered_ = false;
    if (is_read_) {
      settle_rrsets(history, limits);
      return;
    }
    zone_lifetime_ = recover(history, sole_rrset_, message().sole_rrset_ttl().value_or(0));
    lifetime_ = std::min(limits.clamp(zone_lifetime_), kLongestTtl);
  }

  const Demand& demand() const { return demand_; }
  const wire::Message& message() const { return demand_.event->message; }
  const cache::Key& key() const { return key_; }
  bool is_truncated() const { return message().has_flag(wire::flag::kTruncated); }
  uint16_t rcode() const { return rcode_; }
  cache::AnswerKind kind() const { return kind_; }
  bool ttl_was_lowered() const { return ttl_was_lowered_; }
  bool has_dnssec() const { return has_dnssec_; }
  /// In seconds, within the limits and before them.
  uint32_t lifetime() const { return lifetime_; }
  uint32_t zone_lifetime() const { return zone_lifetime_; }

  /// With the settled TTLs. A truncated response has no records.
  const wire::Answer& answer();

  /// These two need a response that has been read.
  std::span<const Rrset> rrsets() const { return rrsets_; }
  size_t rrset_of(size_t record) const { return rrset_of_record_[record]; }

 private:
  // Signatures join the RRsets that they cover, and TSIG is never stored.
  static bool is_never_sole(uint16_t qtype) {
    return qtype == wire::type::kRrsig || qtype == wire::type::kTsig;
  }

  uint32_t recover(History& history, cache::KeyHash rrset, uint32_t seen_ttl) {
    if (demand_.ttl_is_assumed) return seen_ttl;
    Past& past = history[rrset];
    const uint32_t before = past.zone_ttl();
    const uint32_t ttl = past.recover_ttl(demand_.second, seen_ttl);
    ttl_was_lowered_ |= ttl < before;
    return ttl;
  }
  void settle_rrsets(History& history, const cache::TtlLimits& limits);
  cache::KeyHash hash_of_rrset(wire::Name owner, uint16_t type, bool is_negative_soa) const;
  size_t join_rrset(const wire::Record& record);

  Demand demand_;
  cache::Key key_;
  bool key_is_plain_ = false;  // name, type and class alone
  bool is_read_ = false;
  bool has_dnssec_ = false;
  bool ttl_was_lowered_ = false;
  cache::AnswerKind kind_ = cache::AnswerKind::kUnusable;
  uint16_t rcode_ = 0;
  cache::KeyHash sole_rrset_ = 0;
  uint32_t lifetime_ = 0;
  uint32_t zone_lifetime_ = 0;
  cache::KeyBuffer key_bytes_;
  wire::Answer answer_;
  wire::AnswerReader reader_;
  std::vector<Rrset> rrsets_;
  std::vector<uint16_t> rrset_of_record_;
};

}  // namespace dnscachesim::replay
