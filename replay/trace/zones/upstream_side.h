// What an input shows of a resolver's own queries.
#pragma once

#include "cache/wire/answer.h"
#include "replay/trace/lookup/sighting.h"
#include "replay/trace/lookup/traffic_summary.h"
#include "replay/trace/timing/query_matcher.h"

namespace dnscachesim::replay {

class UpstreamSide {
 public:
  /// Takes the side's messages in order. `sightings` may be null.
  void take(formats::Event& event, std::vector<Sighting>* sightings);

  const UpstreamCounts& counts() const { return counts_; }

 private:
  std::optional<Sighting> sighting_in(const formats::Event& response);

  QueryMatcher matcher_;
  wire::AnswerReader reader_;
  UpstreamCounts counts_;
};

}  // namespace dnscachesim::replay
