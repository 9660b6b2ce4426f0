// What an input turned out to hold.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "formats/event.h"
#include "formats/skip.h"
#include "formats/socket/socket_options.h"
#include "formats/warning.h"

namespace dnscachesim::replay {

/// In seconds.
constexpr uint32_t kDefaultAssumedTtl = 300;

/// Lookups whose answers a log did not hold in full. One lookup may be in several counts.
struct AssumedCounts {
  uint64_t learned = 0;  ///< completed from `TrafficOptions::answers_from`
  uint64_t ttls = 0;     ///< whose TTL is assumed
  uint64_t records = 0;  ///< whose records are assumed, in whole or in part
  uint64_t scopes = 0;   ///< whose client subnet is taken for the scope of their answer
  uint32_t ttl_seconds = kDefaultAssumedTtl;
};

/// What fetch times rest on. Counted only with `QueryUse::kTimed`.
struct TimingCounts {
  uint64_t waits = 0;          ///< lookups with a time from query to response
  uint64_t fetches = 0;        ///< those among them that the real cache did not answer at once
  bool has_fractions = false;  ///< of a second, in the time of any message
};

/// Of the resolver's upstream side, where another is replayed.
struct UpstreamCounts {
  uint64_t queries = 0;
  uint64_t responses = 0;
  uint64_t referrals = 0;  ///< counted only where sightings are wanted

  /// An input may hold only the responses.
  uint64_t sent() const { return std::max(queries, responses); }
};

struct TrafficSummary {
  uint64_t files = 0;
  std::vector<std::string> formats;
  uint64_t queries = 0;  ///< well-formed messages in the time range, of either side
  uint64_t responses = 0;
  uint64_t lookups = 0;
  uint64_t digest = 0;  ///< of the lookups' questions and seconds, whatever format held them
  formats::SkipCounts skipped;
  formats::Side side = formats::Side::kClient;  ///< the one that was replayed
  int64_t start_ns = 0;                         ///< time of the first lookup, since 1970
  double span_seconds = 0;                      ///< from the first lookup to the last
  bool partial = false;                         ///< `stop` ended the stream
  uint64_t logged_hits = 0;                     ///< what a log says that the real cache did
  uint64_t logged_misses = 0;
  AssumedCounts assumed;
  TimingCounts timing;
  UpstreamCounts upstream;
  std::optional<formats::SocketCounts> socket;
  std::optional<uint64_t> dropped_packets;  ///< by the kernel, from a network interface
  std::vector<Warning> warnings;
  /// With no lookups: one line that names the input and says why. Otherwise empty.
  std::string why_empty;

  /// Throws `why_empty` if there were no lookups.
  void require_lookups() const {
    if (lookups == 0) throw std::runtime_error(why_empty);
  }
};

}  // namespace dnscachesim::replay
