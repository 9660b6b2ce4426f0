#include "replay/trace/assumed/assumption_warnings.h"

#include <fmt/format.h>

#include "replay/trace/assumed/stand_ins.h"

namespace dnscachesim::replay {

void warn_of_assumptions(const TrafficOptions& options, TrafficSummary& summary) {
  const AssumedCounts& assumed = summary.assumed;
  const bool can_learn = options.answers_from.empty();
  if (assumed.ttls != 0) {
    summary.warnings.push_back(
        {"assumed_ttl",
         fmt::format(
             "no TTL is known for {} of {} lookups, so {} s is assumed; the hit rate, the "
             "causes of misses and any advice on size rest on that. {}, or set --assume-ttl",
             assumed.ttls, summary.lookups, assumed.ttl_seconds,
             can_learn ? "Learn TTLs from a capture with --answers-from"
                       : "Give --answers-from a longer capture")});
  }
  if (assumed.records != 0) {
    summary.warnings.push_back(
        {"assumed_records",
         fmt::format("record data is missing for {} of {} lookups, so stand-ins are stored (an "
                     "address, a name of {} bytes, or {} bytes of other data); all memory figures "
                     "rest on that{}",
                     assumed.records, summary.lookups, kStandInName.size(), kStandInDataSize,
                     can_learn ? ". Learn records from a capture with --answers-from" : "")});
  }
  if (assumed.scopes != 0) {
    summary.warnings.push_back(
        {"assumed_scope",
         fmt::format("the log gives a client subnet and no scope for {} of {} lookups, so each "
                     "answer is taken to serve its own subnet alone and the hit rate may be too "
                     "low; --ecs off shows the other extreme, and a capture has the scopes",
                     assumed.scopes, summary.lookups)});
  }
  if (summary.lookups == 0) return;
  if (!can_learn && assumed.learned == 0) {
    summary.warnings.push_back(
        {"option_ignored",
         "--answers-from had no effect: it answers no question that the input leaves open"});
  }
  if (options.assumed_ttl && assumed.ttls == 0) {
    summary.warnings.push_back({"option_ignored",
                                "--assume-ttl had no effect: every TTL is known; --min-ttl and "
                                "--max-ttl change known TTLs"});
  }
}

}  // namespace dnscachesim::replay
