// The arena, the index, the hash table and the ghosts, each against a standard container.
#include <map>
#include <set>

#include "cache/hash_table.h"
#include "cache/index.h"
#include "cache/policy/ghosts.h"
#include "support/catch.h"

using namespace dnscachesim;
using namespace dnscachesim::cache;

TEST_CASE("the index refuses a handle that it does not hold under that hash") {
  Index index(100);
  index.insert(mix_bits(1), 7);
  CHECK_THROWS_AS(index.erase(mix_bits(1), 8), std::logic_error);
  CHECK_THROWS_AS(index.replace(mix_bits(2), 9, 10), std::logic_error);
}

TEST_CASE("every size has the smallest class that holds it") {
  for (size_t size = 13; size <= Arena::max_block_size(); size += 1 + size / 500) {
    const SizeClass size_class = Arena::class_for(size);
    if (Arena::size_of(size_class) < size || Arena::size_of(size_class - 1) >= size) FAIL(size);
  }
  CHECK(Arena::max_block_size() > 4 * 65535);
}

TEST_CASE("evacuation keeps every block and gives memory back") {
  Arena arena;
  SplitMix numbers(1);
  std::map<Handle, uint8_t> fills;
  uint64_t live_bytes = 0;
  for (int i = 0; i < 20'000; ++i) {
    const SizeClass size_class = Arena::class_for(16 + numbers.below(1200));
    const Handle block = arena.allocate(size_class);
    std::memset(arena.address(block) + 1, fills[block] = i, Arena::size_of(size_class) - 1);
  }
  std::erase_if(fills, [&](const auto& fill) {
    const bool goes = numbers.below(4) != 0;
    if (goes) arena.release(fill.first);
    return goes;
  });
  const uint64_t before = arena.resident_bytes();
  while (arena.is_fragmented()) {
    arena.evacuate_emptiest([&](Handle from, Handle to) {
      fills[to] = fills.at(from);
      fills.erase(from);
    });
  }
  size_t intact = 0;
  arena.for_each([&](Handle block) {
    const Bytes bytes(arena.address(block) + 1, Arena::size_of(arena.class_of(block)) - 1);
    live_bytes += bytes.size() + 1;
    intact += bytes.front() == fills.at(block) && bytes.back() == fills.at(block) ? 1 : 0;
  });
  CHECK(intact == fills.size());
  CHECK(arena.resident_bytes() >= live_bytes);
  CHECK(arena.resident_bytes() < before / 2);
}

TEST_CASE("SIMD and portable tag matching agree") {
  SplitMix numbers(2);
  for (int i = 0; i < 1000; ++i) {
    Bucket bucket{.passed = 0x00FE7F00};
    for (uint8_t& tag : bucket.tags) tag = numbers.below(3) * 127;
    const uint8_t wanted = numbers.below(3) * 127;
    REQUIRE(bucket.slots_with(wanted) == bucket.slots_with_portably(wanted));
  }
}

TEST_CASE("a full index finds what it holds under churn, even if all hashes are alike") {
  const uint64_t spread = GENERATE(0ULL, ~0ULL);
  const uint64_t end = GENERATE(0ULL, ~0ULL);  // of the table, where alike hashes meet
  const auto hash_of = [&](Handle handle) { return (mix_bits(handle) & spread) ^ end; };
  const uint64_t capacity = GENERATE(10, 30, 200);
  Index index(capacity);
  std::set<Handle> held;
  SplitMix numbers(3);
  for (int i = 0; i < 10'000; ++i) {
    const auto handle = static_cast<Handle>(1 + numbers.below(capacity * 9 / 4));
    const bool found =
        index.find(hash_of(handle), [&](Handle other) { return other == handle; }) != kNoHandle;
    if (found != held.contains(handle)) FAIL("operation " << i);
    if (held.erase(handle) != 0) {
      index.erase(hash_of(handle), handle);
    } else if (held.size() < index.capacity()) {
      index.insert(hash_of(handle), *held.insert(handle).first);
    }
  }
  CHECK(held.size() > capacity / 2);
}

TEST_CASE("the hash table behaves as a map") {
  HashTable<int> table;
  std::map<KeyHash, int> model;
  SplitMix numbers(4);
  for (int i = 0; i < 30'000; ++i) {
    const KeyHash hash = mix_bits(1 + numbers.below(700));
    const int* value = table.find(hash);
    if ((value != nullptr ? *value : -1) != (model.contains(hash) ? model[hash] : -1))
      FAIL("operation " << i);
    if (numbers.below(3) == 0) {
      table.erase(hash);
      model.erase(hash);
    } else {
      table[hash] = model[hash] = i;
    }
  }
  table.erase_if([](int value) { return value % 2 == 0; });
  std::erase_if(model, [](const auto& item) { return item.second % 2 == 0; });
  CHECK(table.size() == model.size());
}

TEST_CASE("ghosts leave oldest first, and count only while their entries would be live") {
  Ghosts ghosts;
  for (uint64_t key = 1; key <= 100; ++key) ghosts.push(mix_bits(key), 2, 60);
  CHECK(ghosts.take(mix_bits(95), 59));
  CHECK_FALSE(ghosts.take(mix_bits(95), 59));
  CHECK_FALSE(ghosts.take(mix_bits(96), 60));
  ghosts.trim_to(20);
  CHECK(ghosts.charge() == 20);
  CHECK_FALSE(ghosts.take(mix_bits(88), 0));
  CHECK(ghosts.take(mix_bits(89), 0));
}
