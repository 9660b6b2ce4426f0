// A made-up DNS in which a name's number decides its question and its answer.
#pragma once

#include <vector>

#include "cache/wire/message_builder.h"
#include "replay/tools/workload/synthetic_data.h"

namespace dnscachesim::replay {

/// The defaults are the standard mix: 56% A, 25% AAAA and 19% TXT, one to four records each.
/// Shares run from 0 to 1, and are of names rather than of queries.
struct MixSettings {
  uint64_t seed = 1;
  std::vector<uint32_t> ttls{20, 60, 300, 3600, 86400};  ///< each RRset has one of these
  double cname_share = 0;         ///< reach their answer through one to three aliases
  uint64_t cname_targets = 1000;  ///< chains that the aliases share
  double negative_share = 0;      ///< two thirds NXDOMAIN, one third NODATA
  double dnssec_share = 0;        ///< are asked for with DO and come signed
  double ecs_share = 0;           ///< answer each client subnet differently
  uint8_t ecs_scope = 24;         ///< bits of the subnet that those answers depend on
};

/// What is asked, and by whom.
struct MixQuery {
  NameKind kind = NameKind::kSite;  ///< a flood's names do not exist
  uint64_t number = 0;
  uint16_t id = 0;
  std::optional<wire::ClientSubnet> subnet;
};

/// Keeps nothing about any name. A message lasts until the next call.
class Mix {
 public:
  static constexpr uint16_t kUdpSize = 1232;

  /// Needs at least one TTL and one CNAME target.
  explicit Mix(MixSettings settings) : settings_(std::move(settings)) {}

  Bytes query(const MixQuery& asked);
  Bytes response(const MixQuery& asked);

 private:
  enum class Outcome : uint8_t { kRecords, kAlias, kNoData, kNxDomain };

  struct Site {
    SyntheticName name;
    uint16_t type;
    Outcome outcome;
    bool is_signed;
  };

  Site site_of(const MixQuery& asked) const;
  uint32_t ttl_of(const SyntheticName& owner, uint16_t type) const;
  SyntheticName add_aliases(const Site& site);
  uint8_t add_records(const Site& site, const SyntheticName& owner, const MixQuery& asked);
  void add_denial(const Site& site);
  void add(const wire::Record& record, const Site& site);
  void sign(const wire::Record& last, const SyntheticName& holder, const Site& site);
  Bytes finish(const Site& site, const MixQuery& asked, uint8_t scope);

  MixSettings settings_;
  wire::MessageBuilder builder_;
  DataBuffer data_{};
};

}  // namespace dnscachesim::replay
