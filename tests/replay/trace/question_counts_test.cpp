#include "replay/trace/sides/question_counts.h"

#include "cache/base/split_mix.h"
#include "support/catch.h"

using namespace dnscachesim;

TEST_CASE("questions are counted exactly, and estimated once the table is full") {
  const auto count = [](size_t capacity) {
    replay::QuestionCounts counts(capacity);
    uint64_t popular = 0;
    for (uint64_t i = 1; i <= 40'000; ++i) {
      counts.add(mix_bits(i));
      if (i % 4 == 0) counts.add(mix_bits(i));
      popular = counts.add(UINT64_MAX);
    }
    CHECK(popular == 40'000);
    return counts;
  };
  const replay::QuestionCounts exact = count(1 << 16);
  CHECK(exact.is_exact());
  CHECK(exact.distinct() == 40'001);
  CHECK(exact.seen_once() == 30'000);
  const replay::QuestionCounts sampled = count(1 << 12);
  CHECK_FALSE(sampled.is_exact());
  CHECK(sampled.distinct() == Approx(40'001).epsilon(0.06));
  CHECK(sampled.seen_once() == Approx(30'000).epsilon(0.06));
}
