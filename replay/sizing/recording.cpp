#include "replay/sizing/recording.h"

#include "replay/model/simulation.h"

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
                     uint64_t history_limit)
    : model_(model),
      layout_(layout),
      history_limit_(history_limit),
      planner_(std::in_place, model, history_limit) {
  planner_->measure_sizes_in(layout);
  if (sample >= 1) return;
  sampler_.emplace(sample, model.warmup);
  planner_->keep_only([this](const Exchange& exchange) { return sampler_->admits(exchange); });
}

void Recording::add(DemandBatch demands) {
  planner_->plan(demands, [this](const Plan& plan) {
    log_.append(plan.steps());
    lifetimes_.add(plan);
  });
}

void Recording::close() {
  forgotten_ = planner_->history().forgotten();
  planner_.reset();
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
  std::optional<Simulation> simulation;
  CacheSpec spec{.layout = &layout_, .capacity = capacity, .keeps_sizes_only = true};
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
  RunObserver observer(model_.warmup, capacity.is_unlimited());
  if (capacity.is_unlimited()) simulation->use_history(history);
  if (capacity.is_unlimited() || sampler_) simulation->observe_with(observer);
  cache::Pages scratch;
  for (size_t block = 0; block < log_.block_count(); ++block) {
    if (stop != nullptr && *stop) return std::nullopt;
    const Steps steps = log_.block(block, scratch);
    observer.watch(steps);
    simulation->run(steps);
  }

  if (!sampler_)
    return SizePoint{capacity, simulation->outcome(), std::nullopt, observer.peak_live()};
  return SizePoint{capacity, sampler_->scaled_up(simulation->outcome()),
                   sampler_->error(observer.misses()), sampler_->scaled_up(observer.peak_live())};
}

}  // namespace dnscachesim::replay
