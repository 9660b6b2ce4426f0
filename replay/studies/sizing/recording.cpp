#include "replay/studies/sizing/recording.h"

#include "replay/resolver/model/simulation.h"
#include "replay/studies/sizing/numbered_lru.h"

namespace dnscachesim::replay {
namespace {

// Counts a sample's misses by group, and the live entries of a cache that never evicts.
class RunObserver final : public Observer {
 public:
  RunObserver(uint32_t warmup, bool counts_live)
      : warmup_(warmup), expiring_(counts_live ? kSecondsAhead : 0) {}

  void watch(const Steps& steps) { steps_ = steps.steps; }
  const Sampler::MissesByGroup& misses() const { return misses_; }
  uint64_t peak_live() const { return peak_live_; }

  void missed(size_t last_step) override {
    if (steps_[last_step].second >= warmup_) ++misses_[Sampler::group_of(steps_[last_step].hash)];
  }

  void stored(size_t step, uint32_t expiry, uint32_t replaced_expiry) override {
    if (expiring_.size() == 0) return;
    while (now_ < steps_[step].second && live_ > 0) live_ -= std::exchange(expiring_at(++now_), 0);
    now_ = steps_[step].second;
    if (replaced_expiry > now_) {
      --expiring_at(replaced_expiry);
      --live_;
    }
    if (expiry <= now_) return;
    ++expiring_at(expiry);
    peak_live_ = std::max(peak_live_, ++live_);
  }

 private:
  static constexpr size_t kSecondsAhead = size_t{kLongestTtl} + 2;

  uint32_t& expiring_at(uint32_t second) { return expiring_[second % kSecondsAhead]; }

  uint32_t warmup_;
  std::span<const Step> steps_;
  Sampler::MissesByGroup misses_{};
  cache::PageArray<uint32_t> expiring_;  // a ring of entry counts, by second
  uint32_t now_ = 0;
  uint64_t live_ = 0;
  uint64_t peak_live_ = 0;
};

}  // namespace

Recording::Recording(const Model& model, const cache::LayoutInfo& layout, double sample,
                     uint64_t history_limit, bool numbers_keys)
    : model_(model),
      layout_(layout),
      history_limit_(history_limit),
      numbers_keys_(numbers_keys && sample >= 1 && NumberedLru::can_follow(model)),
      intake_(std::in_place, model, history_limit) {
  intake_->planner.measure_sizes_in(layout);
  if (sample < 1) sampler_.emplace(sample, model.warmup);
}

void Recording::add(LookupBatch demands) {
  intake_->planner.plan(sampler_ ? draw_sample(demands) : demands, [this](const Plan& plan) {
    log_.append(numbers_keys_ ? number_keys(plan.steps()) : plan.steps());
  });
}

LookupBatch Recording::draw_sample(LookupBatch demands) {
  OwnedKey room;
  intake_->drawn.clear();
  for (const Lookup& demand : demands) sampler_->preload(demand.question.hash());
  for (const Lookup& demand : demands) {
    const cache::Key& key =
        is_keyed_by_question(demand, model_) ? demand.question : key_for(demand, model_, room);
    if (sampler_->admits(key.hash(), demand.second)) intake_->drawn.push_back(demand);
  }
  intake_->ttls.recover(intake_->drawn, intake_->outlines);
  return intake_->drawn;
}

Steps Recording::number_keys(const Steps& steps) {
  constexpr size_t kAhead = 2 * kPreloadBurst;
  std::vector<Step>& numbered = intake_->numbered;
  numbered.assign(steps.steps.begin(), steps.steps.end());
  for (size_t i = 0; i < numbered.size() + kAhead; ++i) {
    if (i < numbered.size()) intake_->key_numbers.preload(numbered[i].hash);
    if (i < kAhead) continue;
    uint32_t& number = intake_->key_numbers[numbered[i - kAhead].hash];
    if (number == 0) number = ++keys_;
    numbered[i - kAhead].key_number = number;
  }
  return {numbered};
}

void Recording::close() {
  forgotten_ = intake_->ttls.history().forgotten();
  lifetimes_ = intake_->planner.lifetimes();
  intake_.reset();
  if (log_.size() == 0)
    throw std::runtime_error("the sample holds none of the keys; use a larger --sample, or none");
  if (sampler_) sampler_->close();
}

const std::vector<NextUse>& Recording::future() const {
  const std::scoped_lock lock(future_mutex_);
  if (future_.empty()) future_ = next_uses(log_);
  return future_;
}

std::optional<SizePoint> Recording::run(std::string_view policy, cache::Capacity capacity,
                                        const std::atomic<bool>* stop) const {
  const CacheSpec spec{.layout = &layout_, .capacity = capacity, .keeps_sizes_only = true};
  if (!numbers_keys_ || policy != "lru" || capacity.unit != cache::Capacity::Unit::kEntries ||
      capacity.is_unlimited())
    return simulate(policy, spec, stop);
  NumberedLru lru(model_, spec, keys_);
  if (!for_each_block(stop, [&](const Steps& steps) { lru.run(steps.steps); })) return std::nullopt;
  return SizePoint{capacity, lru.outcome()};
}

bool Recording::for_each_block(const std::atomic<bool>* stop,
                               const std::function<void(const Steps&)>& visit) const {
  cache::Pages scratch;
  for (size_t block = 0; block < log_.block_count(); ++block) {
    if (stop != nullptr && *stop) return false;
    visit(log_.block(block, scratch));
  }
  return true;
}

std::optional<SizePoint> Recording::simulate(std::string_view policy, CacheSpec spec,
                                             const std::atomic<bool>* stop) const {
  const cache::Capacity capacity = spec.capacity;
  std::optional<Simulation> simulation;
  if (sampler_ && !capacity.is_unlimited())
    spec.capacity.limit = sampler_->scaled_down(capacity.limit);
  if (policy == kBelady) {
    const auto next_use = [&uses = future(), &simulation] { return uses[simulation->position()]; };
    spec.policy = [next_use, this](cache::Entries& entries, uint64_t /*seed*/) {
      return make_belady(entries, next_use, model_.stale_window);
    };
  } else {
    spec.policy = cache::policy_named(policy).make;
  }
  simulation.emplace(model_, spec);

  History history(history_limit_);
  MissCauses causes(history);
  RunObserver observer(model_.warmup, capacity.is_unlimited());
  if (capacity.is_unlimited()) simulation->post_fates_to(causes);
  if (capacity.is_unlimited() || sampler_) simulation->observe_with(observer);
  const auto run_block = [&](const Steps& steps) {
    observer.watch(steps);
    simulation->run(steps);
    causes.catch_up();
  };
  if (!for_each_block(stop, run_block)) return std::nullopt;

  Outcome outcome = simulation->outcome();
  outcome.counts.miss_causes = causes.counts();
  if (!sampler_) return SizePoint{capacity, std::move(outcome), std::nullopt, observer.peak_live()};
  return SizePoint{capacity, sampler_->scaled_up(outcome), sampler_->error(observer.misses()),
                   sampler_->scaled_up(observer.peak_live())};
}

}  // namespace dnscachesim::replay
