// Seeded random operations on the real cache and on simple models of it.
#include "cache/cache.h"

#include <list>
#include <map>

#include "cache/numbered_cache.h"
#include "support/catch.h"

using namespace dnscachesim;
using namespace dnscachesim::cache;
using Unit = Capacity::Unit;

namespace {

// The single-queue policies, written as plainly as possible.
class QueueModel {
 public:
  QueueModel(std::string policy, size_t capacity)
      : policy_(std::move(policy)), capacity_(capacity) {}

  bool look_up(int key, uint32_t now, uint32_t ttl) {
    const auto found = std::ranges::find(queue_, key, &Item::key);
    if (found == queue_.end()) {
      if (queue_.size() == capacity_ && policy_ != "refuse") evict();
      if (queue_.size() < capacity_) queue_.push_back({key, now + ttl});
      return false;
    }
    found->visited = true;
    if (policy_ == "lru") queue_.splice(queue_.end(), queue_, found);
    if (now < found->expiry) return true;
    found->expiry = now + ttl;
    return false;
  }

  void sweep(uint32_t now) {
    for (auto item = queue_.begin(); item != queue_.end();)
      item = item->expiry <= now ? erase(item) : std::next(item);
  }

 private:
  struct Item {
    int key;
    uint32_t expiry;
    bool visited = false;
  };
  using Place = std::list<Item>::iterator;

  Place erase(Place item) {
    if (item == hand_) ++hand_;
    return queue_.erase(item);
  }

  void evict() {
    if (policy_ == "sieve") {
      for (;; ++hand_) {
        if (hand_ == queue_.end()) hand_ = queue_.begin();
        if (!std::exchange(hand_->visited, false)) break;
      }
      erase(hand_);
      return;
    }
    while (policy_ == "clock" && std::exchange(queue_.front().visited, false))
      queue_.splice(queue_.end(), queue_, queue_.begin());
    queue_.pop_front();
  }

  std::string policy_;
  size_t capacity_;
  std::list<Item> queue_;  // oldest first
  Place hand_ = queue_.end();
};

}  // namespace

static void remove_expired(Cache& cache, uint32_t now) {
  std::vector<Handle> expired;
  cache.for_each([&](Handle entry) {
    if (cache.header(entry).expiry <= now) expired.push_back(entry);
  });
  cache.remove_all(expired);
}

TEST_CASE("the queue policies hit exactly when their models do") {
  const std::string policy = GENERATE("lru", "fifo", "clock", "sieve", "refuse");
  const size_t capacity = GENERATE(1, 7, 60);
  CAPTURE(policy, capacity);
  NumberedCache real("packed", policy, {.limit = capacity});
  QueueModel model(policy, capacity);
  SplitMix numbers(capacity);
  int hits = 0;
  for (uint32_t i = 0; i < 6000; ++i) {
    const uint32_t now = i / 20;
    if (i % 500 == 0) {
      remove_expired(real.cache, now);
      model.sweep(now);
    }
    const int key = skewed_key(numbers, 120);
    const auto ttl = static_cast<uint32_t>(1 + numbers.below(30));
    const bool hit = model.look_up(key, now, ttl);
    if (real.look_up(key, now, ttl, numbers.below(300)) != hit) FAIL("lookup " << i);
    hits += hit ? 1 : 0;
  }
  CHECK(hits > 20);
}

TEST_CASE("every policy keeps to every kind of capacity while sizes shift and entries move") {
  const PolicyInfo& policy = GENERATE(from_range(policies()));
  const Capacity capacity = GENERATE(Capacity{Unit::kEntries, 500}, Capacity{Unit::kBytes, 900'000},
                                     Capacity{Unit::kWeight, 900'000});
  const std::string layout = GENERATE("packed", "boxed-variants");
  CAPTURE(policy.name, capacity.limit, layout);
  NumberedCache real(layout, policy.name, capacity);
  std::map<int, size_t> last_stored;
  SplitMix numbers(7);
  uint64_t most_used = 0;
  for (uint32_t i = 0; i < 5000; ++i) {
    if (i % 1500 == 0) remove_expired(real.cache, i / 50);
    const int key = skewed_key(numbers, 3000);
    const size_t size = (i / 1000 % 2 == 0 ? 1200 : 3000) + numbers.below(400);
    if (!real.look_up(key, i / 50, 1 + key % 60, size)) last_stored[key] = size;
    most_used = std::max(most_used, real.cache.used());
  }
  CHECK(most_used <= capacity.limit);
  CHECK(most_used > capacity.limit / 100 * 98);

  uint64_t held = 0;
  for (const auto& [key, size] : last_stored) {
    if (real.find(key) == kNoHandle) continue;
    ++held;
    if (real.served_data(key) != std::string(size, static_cast<char>(key))) FAIL("key " << key);
  }
  const MemoryUsage usage = real.cache.usage();
  CHECK(usage.entries == held);
  CHECK(usage.breakdown.total() == usage.allocated_bytes);
  CHECK(usage.breakdown.rounding < usage.allocated_bytes / 5);
}

TEST_CASE("an entry larger than the whole cache is refused, and evicts nothing") {
  NumberedCache real("packed", "lru", {Unit::kBytes, 4096});
  real.look_up(1, 0, 60);
  real.look_up(2, 0, 60, 5000);
  CHECK(real.find(1) != kNoHandle);
  CHECK(real.find(2) == kNoHandle);
  CHECK(real.cache.refusals() == 1);
}

TEST_CASE("a key that returns after its expiry is no ghost hit") {
  const std::string policy = GENERATE("arc", "s3fifo");
  // A ghost hit joins the long-lived queue, and so outlasts a scan.
  const auto outlasts_scan = [&](uint32_t returns_at) {
    NumberedCache real("packed", policy, {.limit = 20});
    for (int round = 0; round < 3; ++round) {
      for (int key = 100; key < 110; ++key) real.look_up(key, 0, 1000);
    }
    int scanned = 1000;
    while (real.cache.evictions() == 0) real.look_up(scanned++, 0, 1000);
    real.look_up(1, 0, 10);
    while (real.find(1) != kNoHandle) real.look_up(scanned++, 0, 1000);
    real.look_up(1, returns_at, 1000);
    for (int i = 0; i < 40; ++i) real.look_up(scanned++, returns_at, 1000);
    return real.find(1) != kNoHandle;
  };
  CAPTURE(policy);
  CHECK(outlasts_scan(9));
  CHECK_FALSE(outlasts_scan(10));
}

TEST_CASE("ghosts and sketches count in the footprint") {
  const auto policy_bytes = [](std::string_view policy) {
    NumberedCache real("packed", policy, {.limit = 1000});
    SplitMix numbers(1);
    for (int i = 0; i < 10'000; ++i) real.look_up(skewed_key(numbers, 10'000), 0, 60);
    return real.cache.usage().breakdown.policy;
  };
  CHECK(policy_bytes("lru") == 8000);
  CHECK(policy_bytes("tinylfu") == 8000 + 8192);
  // A node, a place in the array and two bytes of past uses, with room to grow; and the odds.
  CHECK(policy_bytes("ttl-aware") >= 10'000 + 1024);
  CHECK(policy_bytes("ttl-aware") <= 10'500 + 1024);
  CHECK(policy_bytes("s3fifo") > 8000 + 900 * 16);
  CHECK(policy_bytes("arc") > 8000 + 900 * 16);
}
