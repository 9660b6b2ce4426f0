// The rules that a simulated resolver follows. The defaults are the generic model; a resolver's
// profile is another value of this type.
#pragma once

#include <memory>
#include <optional>

#include "cache/rules/freshness.h"
#include "cache/rules/key_rule.h"
#include "cache/rules/lifetime.h"
#include "replay/resolver/model/query.h"
#include "replay/resolver/model/room.h"
#include "replay/resolver/model/size_model.h"
#include "replay/resolver/model/upstream_rules.h"
#include "replay/trace/lookup/lookup.h"
#include "replay/trace/lookup/traffic_options.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

enum class Storage : uint8_t {
  kMessages,            ///< an entry is a whole answer
  kMessagesOverRrsets,  ///< the same, and it is lost with any of the RRsets that it shares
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

/// More or less of the same traffic: its lookups come so many times as fast, while TTLs and fetch
/// times stay as they are.
struct Pace {
  double factor = 1;

  Instant instant_of(const Lookup& lookup) const {
    if (factor == 1) return {lookup.time(), lookup.second};
    const std::chrono::duration<double, std::micro> time = lookup.time() / factor;
    return Instant::at(std::min(std::chrono::floor<Micros>(time), kLastTime));
  }
};

enum class Routing : uint8_t { kRandom, kClient, kName, kDomain };

enum class Sweeping : uint8_t {
  kAll,      ///< every expired entry goes
  kColdest,  ///< those among the coldest tenth
  /// The same, and a full cache evicts only then. It looks further the more it is over its limit.
  kColdestThenTrim,
};

/// A cache of whole responses that a resolver keeps in front of its records.
struct PacketCache {
  Room room;
  cache::TtlLimits ttl;
  uint32_t sweep_interval = 0;
  SizeModels sizes;
};

/// Durations are in seconds.
struct Model {
  Storage storage = Storage::kMessages;
  bool nxdomain_covers_types = false;  ///< with `Storage::kRrsets`
  /// With `Storage::kMessagesOverRrsets`: a message ends with the first of its RRsets, even if
  /// another answer renews that.
  bool messages_end_with_rrsets = false;
  bool renews_when_full = true;  ///< else a full cache keeps even an expired entry as it is
  bool joins_fetches = true;     ///< else each miss starts a fetch of its own
  cache::KeyRule key;
  Expiry expiry = Expiry::kWholeSeconds;
  cache::TtlLimits ttl;
  bool min_ttl_rejects = false;  ///< an answer below `ttl.min` is turned away, not lengthened
  cache::PrefetchRule prefetch;
  bool prefetches_negative = true;
  uint32_t touch_interval = 0;  ///< the policy hears of a live entry's hits at most this often
  uint32_t stale_window = 0;    ///< how long past expiry an entry still answers, and is refreshed
  uint32_t stale_ttl = 0;       ///< that such an answer carries
  uint32_t sweep_interval = 0;  ///< 0: expired entries stay until looked up or evicted
  Sweeping sweeping = Sweeping::kAll;

  Room main_pool;
  std::optional<Room> negative_pool;
  std::optional<Room> delegation_pool;
  Room rrset_pool{"rrsets", nullptr};  ///< with `Storage::kMessagesOverRrsets`
  std::optional<PacketCache> packet_cache;
  std::optional<SizeModels> sizes;
  SizeModels rrset_sizes;
  /// These two take the place of the run's own, for a tier that the run does not vary.
  std::optional<cache::Capacity> size;
  std::string_view policy;

  std::optional<RecursionRules> recursion;  ///< empty: a forwarder
  RetryRules retries;

  uint32_t nodes = 1;
  Routing routing = Routing::kRandom;
  bool restarts = true;                ///< if there is a restart
  std::shared_ptr<const Model> front;  ///< a tier, which takes the following from this model

  Pace pace;
  FetchTime fetch_time;
  Disruptions disruptions;
  std::optional<uint32_t> assumed_ttl;  ///< in place of the one that the trace assumed for a log
  uint32_t warmup = 0;
  uint64_t seed = 1;
  bool tracks_freshness = false;  ///< count answers that are served past their TTL or have changed
  bool counts_seconds = false;

  static constexpr uint32_t kMaxNodes = 4096;

  /// Whether the simulator must remember more of an entry than the cache does.
  bool needs_metadata() const {
    return storage != Storage::kMessages || prefetch.is_on() || stale_window > 0 ||
           touch_interval > 0 || sizes || tracks_freshness || recursion;
  }
  /// Whether a fetch is one query, which is always answered.
  bool fetches_in_one_step() const { return !recursion && !disruptions.outage; }
  /// Whether an answer is one entry of one cache that comes at once, of which lifetime and size say
  /// all.
  bool is_simple() const {
    return !negative_pool && !packet_cache && !front && !needs_metadata() &&
           expiry != Expiry::kFromInstant && fetch_time.is_instant() && !disruptions.any() &&
           !counts_seconds;
  }
  QueryUse query_use() const {
    if (!fetch_time.is_instant()) return QueryUse::kTimed;
    const bool has_packets = key.whole_packet || packet_cache;
    return has_packets || (front && front->query_use() != QueryUse::kNone) ? QueryUse::kMatched
                                                                           : QueryUse::kNone;
  }
};

/// These two are about the sizes that it fixes for its own pools, not those of its front.
bool fixes_a_size(Model model);
Model with_sizes_times(Model model, double factor);

/// One cache on a query's way. Its model has no front and no packet cache.
struct Layer {
  Model model;
  bool is_in_front = false;    ///< of the two tiers
  bool holds_packets = false;  ///< for the next layer, on the same nodes
};

/// From the client's side.
std::vector<Layer> layers_of(const Model& model);
/// Those that hold answers, at all nodes of all layers.
uint64_t pools_in(const Model& model);

}  // namespace dnscachesim::replay
