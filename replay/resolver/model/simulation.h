// Runs steps through a site's caches. Full replays and sweeps of sizes share this one loop.
#pragma once

#include <deque>

#include "replay/resolver/model/lookahead.h"
#include "replay/resolver/model/tally.h"
#include "replay/trace/history/miss_causes.h"

namespace dnscachesim::replay {

/// Hears of what happens to entries. Calls name a step of the run that is under way.
class Observer {
 public:
  virtual ~Observer() = default;
  /// `replaced_expiry` is 0 if the key had no entry.
  virtual void stored(size_t /*step*/, uint32_t /*expiry*/, uint32_t /*replaced_expiry*/) {}
  virtual void served(size_t /*step*/, cache::Cache& /*cache*/, cache::Handle /*entry*/) {}
  virtual void missed(size_t /*last_step*/) {}
  /// Only after `Simulation::report_departures`.
  virtual void departed(size_t /*cache*/, cache::KeyHash /*hash*/) {}
};

class Simulation {
 public:
  Simulation(const Model& model, const CacheSpec& spec);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Optional, before the first run.
  void post_fates_to(MissCauses& causes) { causes_ = &causes; }
  void observe_with(Observer& observer) { observer_ = &observer; }
  void report_departures();
  void assume_ttl(uint32_t seconds) { assumed_ttl_ = seconds; }

  void run(const Plan& plan) { run(plan.steps(), &plan); }
  /// For a cache of sizes.
  void run(const Steps& steps) { run(steps, nullptr); }

  /// The step at work, counted over all runs.
  uint64_t position() const { return steps_done_ + current_; }
  const std::deque<Node>& nodes() const { return nodes_; }
  Outcome outcome() const;

 private:
  // From best to worst; a lookup fares as the worst of its needed entries.
  enum class State : uint8_t { kFresh, kDueForPrefetch, kStale, kMissing };

  void run(const Steps& steps, const Plan* plan);
  void advance_to(uint32_t second);
  void look_up_alone(const Step& step, size_t index);
  void finish_alone(size_t index, cache::Handle entry);
  void look_up_in_full(size_t first, size_t last);
  State check(size_t index, cache::Handle entry);
  State state_of(const Step& step, cache::Handle entry) const;
  State state_by_note(const Step& step, uint32_t expiry) const;
  void touch(const Step& step, cache::Handle entry);
  bool claim_touch(const Step& step, cache::Handle entry);
  void note_hit(size_t index, EntryNote& note);

  void count(size_t last, State state);
  void note_miss(const Step& step);
  CacheEvent* add_fate(const Step& step, CacheEvent::Kind kind, uint32_t second);
  void fetch(size_t first, size_t last, State state);
  void renew(size_t index, uint32_t lifetime, cache::Handle entry, State state);
  void give_up(const Step& step, cache::Handle entry);
  void write_note(const Step& step, uint32_t lifetime, uint32_t prefetch_pays_from);
  void store(size_t index, uint32_t expiry, cache::Handle existing);

  Node& node_of(const Step& step) const { return *node_by_index_[step.cache]; }
  cache::Cache& cache_of(const Step& step) const { return node_of(step).cache(); }
  cache::Handle find(size_t index) const;
  uint32_t lifetime_of(const Step& step) const;
  uint32_t now() const { return tally_.now(); }
  Holdings holdings() const;

  Model model_;
  cache::Capacity capacity_;
  std::deque<Node> nodes_;  // by `Step::cache`
  std::vector<Node*> node_by_index_;
  MissCauses* causes_ = nullptr;
  std::vector<CacheEvent> fates_;  // not yet posted
  Observer* observer_ = nullptr;
  std::optional<uint32_t> assumed_ttl_;

  Steps steps_;  // these three are of the run that is under way
  const Plan* plan_ = nullptr;
  size_t current_ = 0;
  uint64_t steps_done_ = 0;
  Lookahead lookahead_{node_by_index_};

  // Of the lookup that is under way.
  struct {
    bool is_past_ttl = false;
    bool has_changed = false;
  } flaws_;
  bool prefetch_is_credited_ = false;  // one entry stands for a prefetch that renews several

  uint64_t next_sweep_ = 0;
  Tally tally_;
};

}  // namespace dnscachesim::replay
