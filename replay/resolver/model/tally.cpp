#include "replay/resolver/model/tally.h"

#include <utility>

namespace dnscachesim::replay {
namespace {

// A last interval that the end of the run cut short is too small for a rate, and joins the one
// before.
void close_timeline(std::vector<Moment>& timeline, const Moment& end) {
  if (timeline.size() > 2) {
    const uint64_t so_far = timeline.back().count.lookups;
    const uint64_t before = timeline[timeline.size() - 2].count.lookups;
    if (2 * (end.count.lookups - so_far) < so_far - before) timeline.pop_back();
  }
  timeline.push_back(end);
}

}  // namespace

Tally::Tally(const Model& model)
    : warmup_(model.warmup),
      pools_(model.pools()),
      is_warm_(model.warmup == 0),
      by_cache_(size_t{model.nodes} * model.pools()) {
  timeline_.add({});
}

Moment Tally::moment(uint32_t second, Holdings holdings) const {
  return {second,
          {during_warmup_.lookups + counts_.all.lookups, during_warmup_.hits + counts_.all.hits},
          holdings.entries,
          holdings.allocated_bytes};
}

void Tally::end_warmup() {
  is_warm_ = true;
  during_warmup_ = std::exchange(counts_, {}).all;
  by_type_.clear();
  std::ranges::fill(by_cache_, HitCount{});
}

Outcome Tally::outcome(Holdings at_end) const {
  Outcome outcome{.timeline = timeline_.moments(),
                  .entries = at_end.entries,
                  .allocated_bytes = at_end.allocated_bytes,
                  .nodes = std::vector<NodeOutcome>(by_cache_.size() / pools_)};
  close_timeline(outcome.timeline, moment(now_ + 1, at_end));
  for (size_t i = 0; i < by_cache_.size(); ++i) {
    outcome.nodes[i / pools_].count.lookups += by_cache_[i].lookups;
    outcome.nodes[i / pools_].count.hits += by_cache_[i].hits;
  }
  if (!is_warm_) return outcome;
  outcome.counts = counts_;
  outcome.counted_seconds = now_ + 1 - warmup_;
  for (size_t type = 0; type < by_type_.size(); ++type) {
    if (by_type_[type].lookups != 0) outcome.by_type[static_cast<uint16_t>(type)] = by_type_[type];
  }
  return outcome;
}

}  // namespace dnscachesim::replay
