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

/// Call `open`, `find_rrsets` and `settle_ttls` in turn. The demand must outlive all use.
class Exchange {
 public:
  void open(const Demand& demand, const Model& model);
  /// Stands for `open` and `find_rrsets`, and does not touch the event. Needs a plain demand and
  /// `Model::keeps_plain_answers`.
  void open_plain(const Demand& demand) {
    demand_ = &demand;
    key_ = &demand.plain.key;
    qtype_ = demand.plain.qtype;
    transport_ = demand.plain.transport;
    key_is_plain_ = true;
    is_truncated_ = is_read_ = has_dnssec_ = false;
    kind_ = cache::AnswerKind::kPositive;
    rcode_ = wire::rcode::kNoError;
    sole_rrset_ = key_->hash();
    sole_ttl_ = demand.plain.ttl;
  }
  /// Unless `always_reads`, a response with a sole RRset is not read until `answer` is called.
  void find_rrsets(bool always_reads);
  /// Fetches the pasts that `settle_ttls` and a miss will need.
  void prefetch(const History& history) const {
    history.prefetch(key_->hash());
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
    zone_lifetime_ = recover(history, sole_rrset_, sole_ttl_);
    lifetime_ = std::min(limits.clamp(zone_lifetime_), kLongestTtl);
  }

  const Demand& demand() const { return *demand_; }
  const wire::Message& message() const { return demand_->event->message; }
  const cache::Key& key() const { return *key_; }
  bool is_truncated() const { return is_truncated_; }
  uint16_t qtype() const { return qtype_; }
  formats::Transport transport() const { return transport_; }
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
  uint32_t recover(History& history, cache::KeyHash rrset, uint32_t seen_ttl) {
    if (demand_->ttl_is_assumed) return seen_ttl;
    Past& past = history[rrset];
    const uint32_t before = past.zone_ttl();
    const uint32_t ttl = past.recover_ttl(demand_->second, seen_ttl);
    ttl_was_lowered_ |= ttl < before;
    return ttl;
  }
  void settle_rrsets(History& history, const cache::TtlLimits& limits);
  cache::KeyHash hash_of_rrset(wire::Name owner, uint16_t type, bool is_negative_soa) const;
  size_t join_rrset(const wire::Record& record);

  const Demand* demand_ = nullptr;
  const cache::Key* key_ = nullptr;  // the demand's, or `own_key_`
  uint16_t qtype_ = 0;
  formats::Transport transport_ = formats::Transport::kUnknown;
  bool is_truncated_ = false;
  bool key_is_plain_ = false;  // name, type and class alone
  bool is_read_ = false;
  bool has_dnssec_ = false;
  bool ttl_was_lowered_ = false;
  cache::AnswerKind kind_ = cache::AnswerKind::kUnusable;
  uint16_t rcode_ = 0;
  cache::KeyHash sole_rrset_ = 0;
  uint32_t sole_ttl_ = 0;
  uint32_t lifetime_ = 0;
  uint32_t zone_lifetime_ = 0;
  cache::Key own_key_;
  cache::KeyBuffer key_bytes_;
  wire::Answer answer_;
  wire::AnswerReader reader_;
  std::vector<Rrset> rrsets_;
  std::vector<uint16_t> rrset_of_record_;
};

}  // namespace dnscachesim::replay
