#include "replay/trace/history/history.h"

#include "support/catch.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;

namespace {

// Stores the keys, each with its own expiry, and counts those that come back with it.
template <typename HashOf>
uint32_t remembered(History& history, uint32_t keys, HashOf hash_of) {
  for (uint32_t key = 1; key <= keys; ++key) history[hash_of(key)].note_stored(key);
  uint32_t count = 0;
  for (uint32_t key = 1; key <= keys; ++key) {
    const KeyHistory& known = history[hash_of(key)];
    count += known.cause_of_absence(key - 1) == MissCause::kEvicted &&
             known.cause_of_absence(key) == MissCause::kExpired;
  }
  return count;
}

}  // namespace

TEST_CASE("a history loses nothing as it grows, and takes at most 24 bytes a key") {
  constexpr uint32_t kKeys = 1'900'000;  // past the last doubling
  History history(History::kDefaultLimit);
  CHECK(remembered(history, kKeys, mix_bits) == kKeys);
  CHECK(history.bytes() <= 24 * kKeys);
}

TEST_CASE("growing keeps hashes that crowd either end of the table") {
  const uint64_t top_bits = GENERATE(0x00, 0xFF);
  History history(History::kDefaultLimit);
  const auto crowded = [&](uint32_t key) { return top_bits << 56 | mix_bits(key) >> 8; };
  CHECK(remembered(history, 2000, crowded) == 2000);
}

TEST_CASE("a history grows right up to a limit of any size") {
  const uint32_t slots = GENERATE(4096, 4097, 4200, 6000, 8191);
  History history(slots * sizeof(KeyHistory));
  CHECK(remembered(history, slots * 5 / 6, mix_bits) == slots * 5 / 6);
  CHECK(history.bytes() == slots * sizeof(KeyHistory));
  CHECK(history.forgotten() == 0);
}

TEST_CASE("a full history forgets, and stays within its limit") {
  History roomy(1 << 20);
  History tight(1 << 14);
  for (uint64_t key = 1; key <= 20'000; ++key) {
    roomy[mix_bits(key)].note_stored(5);
    tight[mix_bits(key)].note_stored(5);
  }
  CHECK(roomy.forgotten() == 0);
  CHECK(roomy[mix_bits(1)].cause_of_absence(5) == MissCause::kExpired);
  CHECK(tight.bytes() == 1 << 14);
  CHECK(tight.forgotten() > 19'000);
  CHECK(tight[mix_bits(20'000)].cause_of_absence(4) == MissCause::kEvicted);
}

TEST_CASE("TTLs are recovered for each RRset") {
  KeyHistory known{};
  SECTION("from a count-down") {
    CHECK(known.recover_ttl(0, 120) == 120);
    CHECK(known.recover_ttl(130, 300) == 300);
    CHECK(known.recover_ttl(429, 1) == 300);
  }
  SECTION("a zone that lowers its TTL is followed from the first new copy") {
    CHECK(known.recover_ttl(0, 3600) == 3600);
    CHECK(known.recover_ttl(3590, 10) == 3600);
    CHECK(known.recover_ttl(3601, 60) == 60);
    CHECK(known.recover_ttl(3650, 11) == 60);
  }
  SECTION("a prefetched copy is no lowering") {
    CHECK(known.recover_ttl(0, 300) == 300);
    CHECK(known.recover_ttl(275, 25) == 300);
    CHECK(known.recover_ttl(500, 75) == 300);
  }
  SECTION("nor are the copies of several servers") {
    for (uint32_t now = 0; now < 2000; ++now) {
      const uint32_t age = (now + now % 3 * 100) % 300;
      if (known.recover_ttl(now, 300 - age) != 300) FAIL("second " << now);
    }
    CHECK(known.recover_ttl(2000, 1) == 300);
  }
}
