#include "replay/studies/sizing/recording.h"

#include "replay/resolver/simulation.h"
#include "replay/studies/driver/driver.h"
#include "replay/studies/driver/miss_log.h"

namespace dnscachesim::replay {
namespace {

// The most entries that are live at once in a cache that never evicts.
class LivePeak {
 public:
  void add(const Offer& offer) {
    while (now_ < offer.now && live_ > 0) live_ -= std::exchange(expiring_at(++now_), 0);
    now_ = std::max(now_, offer.now);  // nodes receive their answers one after another
    if (offer.replaced_expiry > now_) {
      --expiring_at(offer.replaced_expiry);
      --live_;
    }
    if (offer.expiry <= now_) return;
    ++expiring_at(offer.expiry);
    peak_ = std::max(peak_, ++live_);
  }

  uint64_t peak() const { return peak_; }

 private:
  static constexpr size_t kSecondsAhead = size_t{kLongestTtl} + 2;

  uint32_t& expiring_at(uint32_t second) { return expiring_[second % kSecondsAhead]; }

  cache::PageArray<uint32_t> expiring_{kSecondsAhead};  // a ring of entry counts, by second
  uint32_t now_ = 0;
  uint64_t live_ = 0;
  uint64_t peak_ = 0;
};

// Counts misses by their group in a sample. Of an unlimited cache it finds out more.
class SweepObserver final : public Observer {
 public:
  struct Unlimited {
    Unlimited(uint64_t history_limit, uint32_t warmup)
        : history(history_limit), misses(causes, warmup) {}

    History history;
    MissCauses causes{history};
    MissLog misses;
    LivePeak live;
  };

  explicit SweepObserver(uint32_t warmup) : warmup_(warmup) {}

  void missed(const Query& query, const Miss& miss) override {
    if (query.asked.second >= warmup_) ++misses_by_group[Sampler::group_of(query.key.hash())];
    if (unlimited) unlimited->misses.missed(query, miss);
  }
  void offered(uint32_t node, const Offer& offer) override {
    if (!unlimited) return;
    unlimited->misses.offered(node, offer);
    if (offer.was_kept) unlimited->live.add(offer);
  }
  void declined(uint32_t node, cache::KeyHash key, uint32_t now, bool keeps_entry) override {
    if (unlimited) unlimited->misses.declined(node, key, now, keeps_entry);
  }
  void cut_short(uint32_t node, cache::KeyHash key, uint32_t now) override {
    if (unlimited) unlimited->misses.cut_short(node, key, now);
  }

  Sampler::MissesByGroup misses_by_group{};
  std::optional<Unlimited> unlimited;

 private:
  uint32_t warmup_;
};

template <typename Store>
std::optional<Outcome> run_log(const QueryLog& log, Simulation<Store>& simulation, Stop stop,
                               MissLog* misses = nullptr) {
  for (QueryLog::Reader reader(log, std::is_same_v<Store, NumberedLru>); reader.next();) {
    const bool is_stopped = stop.flag != nullptr && *stop.flag;
    if (is_stopped && !stop.sums_up) return std::nullopt;
    if (is_stopped && simulation.position() > 0) break;
    simulation.run(reader.first_layer());
    if (misses != nullptr) misses->counts();  // keeps its backlog short
  }
  Outcome outcome = simulation.finish();
  if (misses != nullptr) outcome.stats.miss_causes = misses->counts();
  return outcome;
}

}  // namespace

Recording::Recording(const Model& model, const cache::LayoutInfo& layout, double sample,
                     uint64_t history_limit, bool numbers_keys, uint64_t log_memory)
    : model_(model),
      layout_(layout),
      history_limit_(history_limit),
      intake_(std::in_place, model, layout, history_limit),
      log_(model, numbers_keys && sample >= 1 && NumberedLru::can_serve(model), log_memory) {
  if (sample < 1) sampler_.emplace(sample, model.warmup);
}

Recording::Recording(const Recording& whole, double sample)
    : model_(whole.model_),
      layout_(whole.layout_),
      history_limit_(whole.history_limit_),
      lifetimes_(whole.lifetimes_),
      log_(model_, false) {
  Sampler& sampler = sampler_.emplace(sample, model_.warmup);
  for (QueryLog::Reader reader(whole.log_, false); reader.next();) {
    for (const Query& query : reader.last_layer().queries()) {
      if (sampler.admits(query.key.hash(), query.asked.second))
        log_.append(reader.first_layer(), query.place);
    }
  }
  sampler.close();
}

void Recording::listen_to(Driver& driver) {
  driver.add(
      model_, [this](LookupBatch lookups) { add(lookups); },
      [this](std::span<const Sighting> sightings) { intake_->feed.hear(sightings); });
}

void Recording::add(LookupBatch lookups) {
  intake_->feed.feed(sampler_ ? draw_sample(lookups) : lookups,
                     [this](QueryBatch& queries) { log_.append(queries); });
}

LookupBatch Recording::draw_sample(LookupBatch lookups) {
  KeyRoom room;
  intake_->drawn.clear();
  for (const Lookup& lookup : lookups) sampler_->preload(lookup.question.hash());
  for (const Lookup& lookup : lookups) {
    if (sampler_->admits(key_of(lookup, model_.key, room).hash(),
                         model_.pace.instant_of(lookup).second))
      intake_->drawn.push_back(lookup);
  }
  intake_->ttls.recover(intake_->drawn, intake_->summaries);
  return intake_->drawn;
}

void Recording::close() {
  forgotten_ = intake_->ttls.history().forgotten();
  lifetimes_ = intake_->feed.lifetimes();
  intake_.reset();
  log_.close();
  if (log_.size() == 0)
    throw std::runtime_error("the sample holds none of the keys; use a larger --sample, or none");
  if (sampler_) sampler_->close();
}

const Future& Recording::future() const {
  const std::scoped_lock lock(future_mutex_);
  return future_ ? *future_ : future_.emplace(log_);
}

std::optional<SizePoint> Recording::run(const Model& model, std::string_view policy,
                                        cache::Capacity capacity, Stop stop) const {
  const CacheSpec spec{.layout = &layout_, .capacity = capacity, .keeps_sizes_only = true};
  if (log_.keys() == 0 || policy != "lru" || capacity.unit != cache::Capacity::Unit::kEntries ||
      capacity.is_unlimited())
    return simulate(model, policy, spec, stop);
  Simulation<NumberedLru> simulation(model, {spec, log_.keys()});
  std::optional<Outcome> outcome = run_log(log_, simulation, stop);
  if (!outcome) return std::nullopt;
  return SizePoint{capacity, std::move(*outcome)};
}

std::optional<SizePoint> Recording::simulate(Model model, std::string_view policy, CacheSpec spec,
                                             Stop stop) const {
  const cache::Capacity capacity = spec.capacity;
  std::optional<Simulation<CacheStore>> simulation;
  if (sampler_) {
    spec.capacity = spec.capacity.times(sampler_->share());
    model = with_sizes_times(model, sampler_->share());
    if (model.front)
      model.front = std::make_shared<Model>(with_sizes_times(*model.front, sampler_->share()));
  }
  if (policy == kBelady) {
    spec.policy_at = [&](uint32_t node) {
      return [&, node](cache::Entries& entries, uint64_t /*seed*/) {
        return make_belady(
            entries, future(), node, [&] { return simulation->position(); }, model_);
      };
    };
  } else {
    spec.policy = cache::policy_named(policy).make;
  }

  SweepObserver observer(model_.warmup);
  auto& unlimited = observer.unlimited;
  if (capacity.is_unlimited()) unlimited.emplace(history_limit_, model_.warmup);
  simulation.emplace(model, spec, unlimited || sampler_ ? &observer : nullptr);
  std::optional<Outcome> outcome =
      run_log(log_, *simulation, stop, unlimited ? &unlimited->misses : nullptr);
  if (!outcome) return std::nullopt;

  const uint64_t peak_live = unlimited ? unlimited->live.peak() : 0;
  if (!sampler_) return SizePoint{capacity, std::move(*outcome), std::nullopt, peak_live};
  return SizePoint{capacity, sampler_->scaled_up(*outcome),
                   sampler_->error(observer.misses_by_group), sampler_->scaled_up(peak_live)};
}

}  // namespace dnscachesim::replay
