#include "replay/studies/driver/driver.h"

namespace dnscachesim::replay {

Run::Run(const Model& model, const CacheSpec& spec, MissCauses* causes)
    : verifier_(spec.verifier),
      misses_(causes != nullptr ? std::optional(MissLog(*causes, model.warmup)) : std::nullopt),
      feed_(layers_of(model), spec.sized_in()),
      simulation_(model, spec, misses_ ? &*misses_ : nullptr) {}

void Run::break_down_into(Breakdown& breakdown) {
  simulation_.on_each_count([this, &breakdown](const Query& query, bool is_hit) {
    breakdown.add(feed_.lookups()[query.place], is_hit);
  });
}

void Run::feed(LookupBatch lookups) {
  feed_.feed(lookups, [&](QueryFeed& queries) {
    if (verifier_ != nullptr) verifier_->use(queries.lookups());
    simulation_.run(queries);
  });
  if (misses_) misses_->post();
}

Outcome Run::finish() {
  return with_causes(simulation_.finish());
}

Outcome Run::so_far() {
  return with_causes(simulation_.so_far());
}

Outcome Run::with_causes(Outcome outcome) {
  if (misses_) outcome.stats.miss_causes = misses_->counts();
  return outcome;
}

cache::MemoryUsage Run::memory() const {
  cache::MemoryUsage usage;
  for (const CacheStore* store : stores()) usage += store->cache().usage();
  return usage;
}

void Driver::add(const Model& model, Consumer consume, Listener hear) {
  if (model.recursion && hear) listeners_.push_back(std::move(hear));
  query_use_ = std::max(query_use_, model.query_use());
  consumers_.push_back(std::move(consume));
}

Run& Driver::add_run(const Model& model, const CacheSpec& spec, MissCauses* causes) {
  Run& run = runs_.emplace_back(model, spec, causes);
  add(
      model, [&run](LookupBatch lookups) { run.feed(lookups); },
      [&run](std::span<const Sighting> sightings) { run.hear(sightings); });
  return run;
}

TrafficSummary Driver::read(TrafficOptions options, const ProgressListener& progress) {
  options.query_use = query_use_;
  if (!listeners_.empty()) {
    options.on_sightings = [this](std::span<const Sighting> sightings) {
      for (const Listener& hear : listeners_) hear(sightings);
    };
  }
  TrafficSummary traffic = read_lookups(
      options, progress, [this](LookupBatch lookups) { pass_on(lookups); },
      recovers_ttls_ ? &ttls_ : nullptr);
  if (!options.interim.report) traffic.require_lookups();
  return traffic;
}

void Driver::feed(std::span<Lookup> lookups) {
  ttls_.recover(lookups, summaries_);
  pass_on(lookups);
}

void Driver::pass_on(LookupBatch lookups) {
  for (size_t i = 0; i < consumers_.size(); ++i) consumers_[i](lookups);  // they may add more
}

}  // namespace dnscachesim::replay
