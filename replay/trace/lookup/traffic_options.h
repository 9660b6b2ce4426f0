// What to read, and how.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/reader.h"
#include "replay/trace/lookup/sighting.h"

namespace dnscachesim::replay {

/// Each does what the one before does, and takes longer.
enum class QueryUse : uint8_t {
  kNone,     ///< a lookup is its response alone, and is asked at that time
  kMatched,  ///< a response also learns its wait and its query's AD bit
  kTimed,    ///< lookups are asked at their queries' times, in that order, and have fetch times
};

/// One end of the time range to replay.
struct TimeBound {
  int64_t nanoseconds = 0;
  bool from_start = false;  ///< counted from the first message, and not from 1970
};

struct TrafficSummary;

/// A look at a live input while it lasts: as soon as it is open, and then at intervals, whether or
/// not traffic comes. No lookup is being passed on meanwhile.
struct Interim {
  std::chrono::microseconds interval{};
  std::function<void(const TrafficSummary& so_far)> report;
};

struct TrafficOptions {
  /// Files, folders and patterns; "-" is standard input. They are merged by time.
  std::vector<std::string> inputs;
  formats::ReadOptions read;
  /// If any: only responses from these addresses are lookups.
  std::vector<formats::Address> servers;
  std::optional<TimeBound> since;  ///< inclusive
  std::optional<TimeBound> until;  ///< exclusive
  std::optional<uint64_t> limit;   ///< lookups
  bool strict = false;             ///< damaged input is a failure
  QueryUse query_use = QueryUse::kNone;

  std::string interface;                     ///< capture live from here, in place of `inputs`
  formats::SocketOptions socket;             ///< or take dnstap here
  std::optional<uint32_t> duration_seconds;  ///< of a live input
  Interim interim;

  /// For logs that lack answers: captures to learn them from, and the TTL to assume otherwise.
  std::vector<std::string> answers_from;
  std::optional<uint32_t> assumed_ttl;

  /// Once this is true the stream ends soon, even if a read is blocked, and is marked partial.
  const std::atomic<bool>* stop = nullptr;

  /// Sees every message in the time range, of either side, before any is left out. Their `side` is
  /// set. Calls come one at a time, on the reading thread or the caller's.
  std::function<void(std::span<const formats::Event>)> observer;
  /// Hears of the upstream side on the caller's thread, before the lookups that were answered
  /// later.
  std::function<void(std::span<const Sighting>)> on_sightings;

  bool is_live() const { return !interface.empty() || !socket.path.empty(); }
};

}  // namespace dnscachesim::replay
