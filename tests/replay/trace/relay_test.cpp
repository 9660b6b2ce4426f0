#include "replay/trace/relay.h"

#include <numeric>
#include <thread>

#include "support/catch.h"

using Numbers = dnscachesim::replay::Relay<int>;

TEST_CASE("a relay prepares every item once and in order, whichever side does it") {
  constexpr int kCount = 50'000;
  const auto sharing = GENERATE(Numbers::Sharing::kEitherSide, Numbers::Sharing::kProducerAlone);
  int prepared = 0;
  int by_consumer = 0;
  Numbers relay(sharing, [&](int& item, Numbers::Party party) {
    item += prepared++;
    by_consumer += party == Numbers::Party::kConsumer ? 1 : 0;
  });
  std::thread producer([&] {
    for (int i = 0; i < kCount; ++i) relay.push(0);
    relay.close();
  });
  std::vector<int> popped;
  while (const std::optional<int> item = relay.pop()) popped.push_back(*item);
  producer.join();

  std::vector<int> expected(kCount);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(popped == expected);
  if (sharing == Numbers::Sharing::kProducerAlone) CHECK(by_consumer == 0);
}

TEST_CASE("a consumer prepares what the producer has left, even after the end") {
  Numbers relay(Numbers::Sharing::kEitherSide, [](int& item, Numbers::Party party) {
    item += party == Numbers::Party::kConsumer ? 10 : 20;
  });
  relay.push(1);
  relay.close();
  CHECK(relay.pop() == 11);
  CHECK(!relay.pop());
}

TEST_CASE("a relay ends at the item that could not be prepared") {
  Numbers relay(Numbers::Sharing::kProducerAlone, [](int& item, Numbers::Party /*party*/) {
    if (item == 2) throw std::runtime_error("item 2");
  });
  relay.push(1);
  CHECK_THROWS_WITH(relay.push(2), "item 2");
  relay.close();
  CHECK(relay.pop() == 1);
  CHECK(!relay.pop());
}
