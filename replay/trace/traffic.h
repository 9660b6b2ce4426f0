// Inputs in, demand out: reading, the choice of side, removal of duplicates and the clock.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/reader.h"
#include "replay/trace/lookup/assumed_counts.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

class TtlRecovery;

/// One end of the time range to replay.
struct TimeBound {
  int64_t nanoseconds = 0;
  bool from_start = false;  ///< counted from the first message, and not from 1970
};

struct TrafficOptions {
  /// Files, folders and patterns; "-" is standard input. They are merged by time.
  std::vector<std::string> inputs;
  formats::ReadOptions read;
  /// If any: only responses from these addresses are demand.
  std::vector<formats::Address> servers;
  std::optional<TimeBound> since;  ///< inclusive
  std::optional<TimeBound> until;  ///< exclusive
  std::optional<uint64_t> limit;   ///< lookups
  bool strict = false;             ///< damaged input is a failure

  std::string interface;                     ///< capture live from here, in place of `inputs`
  std::optional<uint32_t> duration_seconds;  ///< of a live capture

  /// For logs that lack answers: captures to learn them from, and the TTL to assume otherwise.
  std::vector<std::string> answers_from;
  std::optional<uint32_t> assumed_ttl;

  /// Once this is true the stream ends soon, even if a read is blocked, and is marked partial.
  const std::atomic<bool>* stop = nullptr;

  /// Sees every message in the time range, of either side, before any is left out. Their `side` is
  /// set. Calls come one at a time, on the reading thread or the caller's.
  std::function<void(std::span<const formats::Event>)> observer;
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
  std::vector<Warning> warnings;
  /// With no lookups: one line that names the input and says why. Otherwise empty.
  std::string why_empty;

  /// Throws `why_empty` if there were no lookups.
  void require_lookups() const;
};

/// Reads on a thread of its own. Any number may run at once.
class Traffic {
 public:
  /// Throws if an input does not exist. If `ttls` is given, all demand passes through it, on either
  /// thread, until `next` reaches the end or `finish` is called.
  explicit Traffic(const TrafficOptions& options, TtlRecovery* ttls = nullptr);
  ~Traffic();

  /// Empty at the end. Valid until the next call. Throws if an input cannot be read.
  LookupBatch next();

  /// Throws if an input has shrunk. Its lost bytes read as zeroes, which can make any work on them
  /// fail.
  void check_inputs() const;

  /// Of the inputs' bytes as stored. Empty if their size is unknown, as for a pipe.
  std::optional<double> share_read() const;

  /// Stops reading, if `next` has not reached the end. Call it once.
  TrafficSummary finish();

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

/// Hears how much is done, and what share of the whole that is, if known.
using ProgressListener = std::function<void(uint64_t done, std::optional<double> share)>;

/// Passes all demand to `consume`. `progress` may be empty.
TrafficSummary read_lookups(const TrafficOptions& options, const ProgressListener& progress,
                            const std::function<void(LookupBatch)>& consume,
                            TtlRecovery* ttls = nullptr);

/// The files that `inputs` stand for, with folders walked and patterns matched; "-" stays. Throws
/// if one names nothing.
std::vector<std::string> expand_inputs(const std::vector<std::string>& inputs);

}  // namespace dnscachesim::replay
