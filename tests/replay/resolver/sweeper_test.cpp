#include "replay/resolver/store/sweeper.h"

#include <list>

#include "replay/resolver/store/sizes_layout.h"
#include "support/catch.h"

namespace dnscachesim::replay {
namespace {

struct Entry {
  cache::KeyHash key;
  uint32_t expiry;
};

// The rule itself, as a walk from the coldest entry on.
void sweep(std::list<Entry>& entries, uint32_t second, uint64_t coldest) {
  for (auto entry = entries.begin(); entry != entries.end() && coldest > 0; --coldest)
    entry = entry->expiry <= second ? entries.erase(entry) : std::next(entry);
}

}  // namespace

TEST_CASE("a sweep removes just what a walk through the coldest entries would") {
  const bool keeps_to_coldest = GENERATE(false, true);
  const uint32_t interval = GENERATE(3, 40, 3000);  // changes between two sweeps
  constexpr uint64_t kCapacity = 200;
  cache::Cache cache(std::make_unique<SizesLayout>(), cache::policy_named("lru").make,
                     {.limit = kCapacity});
  Sweeper sweeper(cache, keeps_to_coldest);
  std::list<Entry> model;
  SplitMix numbers(interval);
  for (uint32_t now = 1; now <= 30'000; ++now) {
    const cache::KeyHash key = mix_bits(1 + numbers.below(1 + numbers.below(600)));
    const cache::Handle held = cache.find(key);
    auto known = std::ranges::find(model, key, &Entry::key);
    if ((held != cache::kNoHandle) != (known != model.end())) FAIL("change " << now);
    if (held == cache::kNoHandle) {
      if (model.size() == kCapacity) model.pop_front();
      known = model.insert(model.end(), {key});
    } else if (numbers.below(2) == 0) {
      sweeper.note_use(held);
      cache.touch(held, key);
      model.splice(model.end(), model, known);
    }
    if (held == cache::kNoHandle || numbers.below(3) == 0) {
      known->expiry =
          now + static_cast<uint32_t>(numbers.below(numbers.below(2) == 0 ? 100 : 9000));
      sweeper.note_expiry(held, key, known->expiry);
      cache.store_staged(key, static_cast<SizesLayout&>(cache.layout()).stage_size(key, 0),
                         {.now = now, .expiry = known->expiry}, held);
    }
    if (now % interval != 0) continue;
    const uint64_t coldest = keeps_to_coldest ? numbers.below(kCapacity * 5 / 4) : kCapacity;
    sweeper.sweep(now, coldest);
    sweep(model, now, coldest);
    REQUIRE(cache.size() == model.size());
  }
}

}  // namespace dnscachesim::replay
