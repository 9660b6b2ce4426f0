// Decides which messages are lookups, and counts the rest.
#pragma once

#include "replay/trace/assumed/completion.h"
#include "replay/trace/assumed/pairing.h"
#include "replay/trace/lookup/clock.h"
#include "replay/trace/lookup/traffic_options.h"
#include "replay/trace/lookup/traffic_summary.h"
#include "replay/trace/lookup_list.h"
#include "replay/trace/sides/duplicates.h"
#include "replay/trace/sides/sides.h"
#include "replay/trace/timing/fetch_times.h"
#include "replay/trace/timing/query_matcher.h"
#include "replay/trace/zones/upstream_side.h"

namespace dnscachesim::replay {

class TtlRecovery;

/// What the filter saw that a warning may rest on.
struct LookupEvidence {
  uint64_t queries = 0;  ///< on the replayed side, as are the responses
  uint64_t responses = 0;
  uint64_t clients_left_out = 0;   ///< client responses, while another side was replayed
  uint64_t logged_without_rd = 0;  ///< lookups from a log that did not ask for recursion
  Clock clock;
};

class LookupFilter {
 public:
  /// `ttls` may be null. It and `options` outlive the filter.
  LookupFilter(const TrafficOptions& options, LearnedAnswers learned, TtlRecovery* ttls);

  /// Looks over the start of the stream, before `select` is given any of it.
  void survey(std::span<const formats::Event* const> events);

  /// Replaces `list` with the lookups of `batch`. False once the limit is reached.
  bool select(formats::Batch& batch, LookupList& list);

  /// All but the files, formats, warnings and the readers' skips.
  TrafficSummary summary() const;
  const LookupEvidence& evidence() const { return evidence_; }

 private:
  // A lookup, unless it proves to be a duplicate.
  struct Candidate {
    const formats::Event* response = nullptr;
    Bytes key;
    Duplicates::Exchange exchange;
    bool ttl_is_assumed = false;
  };

  std::span<Candidate> find_candidates(formats::Batch& batch, size_t& seen,
                                       std::span<Candidate> room, LookupList& list);
  void add_lookups(std::span<const Candidate> candidates, LookupList& list);
  bool admit(formats::Event& event);
  bool admit_logged(formats::Event& event);

  bool skip(formats::Skip reason);
  bool skip_other_side(formats::Side side);

  const TrafficOptions& options_;
  TtlRecovery* ttls_;
  Sides sides_;
  bool queries_stand_in_ = false;
  Duplicates duplicates_;
  QueryMatcher matcher_;
  FetchTimes fetch_times_;
  UpstreamSide upstream_;
  std::vector<Sighting>* sightings_ = nullptr;  // of the list at hand, if they are wanted
  Pairing pairing_;
  Completion completion_;
  TrafficSummary summary_;
  LookupEvidence evidence_;
  std::array<Candidate, 32> candidates_;
};

}  // namespace dnscachesim::replay
