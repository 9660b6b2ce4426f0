// The rules that a simulated resolver follows. The defaults are the default model; a resolver's
// profile is another value of this type.
#pragma once

#include <optional>

#include "cache/rules.h"
#include "replay/resolver/model/size_model.h"

namespace dnscachesim::replay {

enum class Storage : uint8_t {
  kMessages,            ///< an entry is a whole answer
  kMessagesOverRrsets,  ///< the same, living no longer than the RRsets that it shares with others
  kRrsets,              ///< an entry is one RRset, and a hit needs all those of the answer
};

/// What splits entries, beside name, type, class and client subnet.
struct KeyRule {
  enum class Cd : uint8_t { kSplits, kSplitsAaaa, kIgnored };

  Cd checking_disabled = Cd::kSplits;
  bool dnssec_ok = false;
  bool whole_packet = false;  ///< RD, the presence of EDNS, and whether the query came over UDP
};

struct EcsRule {
  enum class Mode : uint8_t {
    kOff,
    kScope,   ///< the subnet cut to the response's scope
    kSource,  ///< the subnet as the client sent it
    kPrefix,  ///< the subnet, or else the client's address, cut to the lengths below
  };

  Mode mode = Mode::kScope;
  uint8_t ipv4_prefix = 24;
  uint8_t ipv6_prefix = 56;
};

enum class Expiry : uint8_t {
  kWholeSeconds,  ///< live while `now < expiry`
  kLastSecond,    ///< also served in the second in which its TTL is 0
  kFromInstant,   ///< age counts from the instant of storing, here to the nearest second
};

/// A hit refreshes an entry that has at most `share` of its lifetime plus `seconds` left.
struct Prefetch {
  double share = 0;
  uint32_t seconds = 0;
  uint32_t min_lifetime = 0;  ///< entries that live less are never refreshed

  bool is_on() const { return share > 0 || seconds > 0; }
};

enum class Routing : uint8_t { kRandom, kClient, kName, kDomain };

/// Durations are in seconds.
struct Model {
  Storage storage = Storage::kMessages;
  bool nxdomain_covers_types = false;  ///< with `Storage::kRrsets`
  bool has_negative_pool = false;  ///< negative answers have a second cache of the same capacity
  bool renews_when_full = true;    ///< else a full cache keeps even an expired entry as it is
  KeyRule key;
  EcsRule ecs;
  Expiry expiry = Expiry::kWholeSeconds;
  cache::TtlLimits ttl;
  bool min_ttl_rejects = false;  ///< an answer below `ttl.min` is turned away, not lengthened
  Prefetch prefetch;
  bool prefetches_negative = true;
  uint32_t touch_interval = 0;  ///< the policy hears of a live entry's hits at most this often
  uint32_t stale_window = 0;    ///< how long past expiry an entry still answers, and is refreshed
  uint32_t sweep_interval = 0;  ///< 0: expired entries stay until looked up or evicted
  std::optional<SizeModels> sizes;

  uint32_t nodes = 1;
  Routing routing = Routing::kRandom;
  uint32_t warmup = 0;
  uint64_t seed = 1;
  bool tracks_freshness = false;  ///< count answers that are served past their TTL or have changed

  static constexpr uint32_t kMaxNodes = 4096;

  uint32_t pools() const { return has_negative_pool ? 2 : 1; }
  /// Whether the simulator must remember more of an entry than the cache does.
  bool needs_notes() const {
    return prefetch.is_on() || stale_window > 0 || touch_interval > 0 || sizes || tracks_freshness;
  }
};

}  // namespace dnscachesim::replay
