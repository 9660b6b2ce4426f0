#include "replay/resolver/store/sweeper.h"

namespace dnscachesim::replay {

using cache::Handle;
using cache::kNoHandle;

Sweeper::Sweeper(cache::Cache& cache, bool keeps_to_coldest)
    : cache_(cache), keeps_to_coldest_(keeps_to_coldest && cache.orders_by_use()) {
  if (keeps_to_coldest_)
    cache.on_departure([this](Handle entry, cache::KeyHash /*key*/) { note_use(entry); });
}

void Sweeper::sweep(uint32_t second, uint64_t coldest) {
  if (!is_listed_ || is_bloated(due_.size()) || is_bloated(cold_.size())) list_again();
  if (keeps_to_coldest_) watch_coldest(coldest);
  std::vector<Handle> expired;
  for (; !due_.empty() && due_.front().expiry <= second; due_.pop_back()) {
    std::ranges::pop_heap(due_, std::greater());
    const Handle entry = cache_.find(due_.back().key);
    if (entry != kNoHandle && is_watched(entry) && cache_.header(entry).expiry <= second)
      expired.push_back(entry);
  }
  cache_.remove_all(expired);
}

void Sweeper::note_expiry(Handle entry, cache::KeyHash key, uint32_t expiry) {
  if (!is_listed_ || !is_watched(entry)) return;
  due_.push_back({expiry, key});
  std::ranges::push_heap(due_, std::greater());
  is_listed_ = !is_bloated(due_.size());
}

// So many changes have paid for a walk.
bool Sweeper::is_bloated(size_t items) const {
  constexpr size_t kFew = 1024;
  return items > kFew + 2 * cache_.size();
}

void Sweeper::list_again() {
  due_.clear();
  cold_.clear();
  is_listed_ = true;
  cache_.for_each([&](Handle entry) { keeps_to_coldest_ ? note_use(entry) : watch(entry); });
}

void Sweeper::watch(Handle entry) {
  const cache::KeyHash key = cache_.hash(entry);
  due_.push_back({cache_.header(entry).expiry, key});
  std::ranges::push_heap(due_, std::greater());
  if (!keeps_to_coldest_) return;
  cold_.push_back(key);
  cache_.header(entry).is_cold = true;
  ++cold_count_;
}

// Entries only ever leave the cold end, so those that are marked are still the coldest.
void Sweeper::watch_coldest(uint64_t count) {
  while (cold_count_ > count) note_use(warmest_cold());
  for (Handle entry = cache_.warmer_than(warmest_cold()); entry != kNoHandle && cold_count_ < count;
       entry = cache_.warmer_than(entry))
    watch(entry);
}

Handle Sweeper::warmest_cold() {
  for (; !cold_.empty(); cold_.pop_back()) {
    if (const Handle entry = cache_.find(cold_.back()); is_watched(entry)) return entry;
  }
  return kNoHandle;
}

}  // namespace dnscachesim::replay
