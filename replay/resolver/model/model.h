// The rules that a simulated resolver follows. The defaults are the generic model; a resolver's
// profile is another value of this type.
#pragma once

#include <optional>

#include "cache/rules/freshness.h"
#include "cache/rules/key_rule.h"
#include "cache/rules/lifetime.h"
#include "replay/resolver/model/size_model.h"
#include "replay/trace/lookup/lookup.h"
#include "replay/trace/lookup/traffic_options.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

enum class Storage : uint8_t {
  kMessages,            ///< an entry is a whole answer
  kMessagesOverRrsets,  ///< the same, living no longer than the RRsets that it shares with others
  kRrsets,              ///< an entry is one RRset, and a hit needs every link of the alias chain
};

enum class Expiry : uint8_t {
  kWholeSeconds,  ///< live while `now < expiry`
  kLastSecond,    ///< also served in the second in which its TTL is 0
  kFromInstant,   ///< age counts from the instant of storing, here to the nearest second
};

struct FetchTime {
  bool is_learned = false;  ///< from the capture, for each lookup
  Micros fixed{};           ///< otherwise

  bool is_instant() const { return !is_learned && fixed == Micros::zero(); }
  /// On an input with these counts.
  bool takes_time(const TimingCounts& timing) const {
    return is_learned ? timing.waits > 0 : !is_instant();
  }
};

enum class Routing : uint8_t { kRandom, kClient, kName, kDomain };

/// Durations are in seconds.
struct Model {
  Storage storage = Storage::kMessages;
  bool nxdomain_covers_types = false;  ///< with `Storage::kRrsets`
  bool has_negative_pool = false;  ///< negative answers have a second cache of the same capacity
  bool renews_when_full = true;    ///< else a full cache keeps even an expired entry as it is
  bool joins_fetches = true;       ///< else each miss starts a fetch of its own
  cache::KeyRule key;
  Expiry expiry = Expiry::kWholeSeconds;
  cache::TtlLimits ttl;
  bool min_ttl_rejects = false;  ///< an answer below `ttl.min` is turned away, not lengthened
  cache::PrefetchRule prefetch;
  bool prefetches_negative = true;
  uint32_t touch_interval = 0;  ///< the policy hears of a live entry's hits at most this often
  uint32_t stale_window = 0;    ///< how long past expiry an entry still answers, and is refreshed
  uint32_t sweep_interval = 0;  ///< 0: expired entries stay until looked up or evicted
  std::optional<SizeModels> sizes;

  FetchTime fetch_time;
  std::optional<uint32_t> assumed_ttl;  ///< in place of the one that the trace assumed for a log
  uint32_t nodes = 1;
  Routing routing = Routing::kRandom;
  uint32_t warmup = 0;
  uint64_t seed = 1;
  bool tracks_freshness = false;  ///< count answers that are served past their TTL or have changed

  static constexpr uint32_t kMaxNodes = 4096;

  uint32_t pools() const { return has_negative_pool ? 2 : 1; }
  /// Whether the simulator must remember more of an entry than the cache does.
  bool needs_metadata() const {
    return storage == Storage::kRrsets || prefetch.is_on() || stale_window > 0 ||
           touch_interval > 0 || sizes || tracks_freshness;
  }
  /// Whether an answer is one entry that comes at once, of which lifetime and size say all.
  bool is_simple() const {
    return storage == Storage::kMessages && !has_negative_pool && !needs_metadata() &&
           expiry != Expiry::kFromInstant && fetch_time.is_instant();
  }
  QueryUse query_use() const {
    if (!fetch_time.is_instant()) return QueryUse::kTimed;
    return key.whole_packet ? QueryUse::kMatched : QueryUse::kNone;
  }
};

}  // namespace dnscachesim::replay
