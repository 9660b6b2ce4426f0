#include "replayed.h"
#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using formats::Side;
using formats::Skip;
using Codes = std::vector<std::string>;
using Ids = std::vector<int>;

constexpr uint16_t kUpstreamId = 60000;

Host numbered(const std::string& prefix, int number) {
  return {prefix + std::to_string(number % 250 + 1), static_cast<uint16_t>(20000 + number)};
}

// Exchanges in the order of a capture.
class Scene {
 public:
  void ask(const Host& client, const Host& server, int id, uint16_t flags = kQuery) {
    add(udp(client, server, dns({name_, flags, static_cast<uint16_t>(id)})));
  }
  void answer(const Host& client, const Host& server, int id, uint16_t flags = kResponse) {
    add(udp(server, client, dns({name_, flags, static_cast<uint16_t>(id)})));
  }
  void exchange(const Host& client, const Host& server, int id) {
    ask(client, server, id);
    answer(client, server, id);
  }
  void iterate(const Host& resolver, const Host& authority, int id = kUpstreamId) {
    ask(resolver, authority, id, kIterativeQuery);
    answer(resolver, authority, id, kAuthoritativeResponse);
  }
  /// A lookup that `server` answers after `upstream()`.
  template <typename Upstream>
  void miss(const Host& client, const Host& server, int id, Upstream upstream) {
    name_ = "n" + std::to_string(id) + ".example";
    ask(client, server, id);
    upstream();
    answer(client, server, id);
  }

  Replayed replay(const replay::TrafficOptions& options = {}) const {
    return replay_file(pcap(packets_), options);
  }

 private:
  void add(const Data& packet) {
    packets_.push_back({packet, kStart + static_cast<int64_t>(packets_.size()) * 1000});
  }

  std::string name_ = "www.example";
  std::vector<Packet> packets_;
};

TEST_CASE("upstream exchanges are not demand") {
  const Host own_address{kServer.address, 50000};
  const Host other_address{"203.0.113.9", 50000};
  const Host upstream{"9.9.9.9"};
  Scene scene;
  const auto misses = [&](const Host& client, const Host& server, auto go_upstream) {
    for (int id = 1; id <= 3; ++id) scene.miss(client, server, id, go_upstream);
  };
  SECTION("of a resolver") {
    misses(kClient, kServer, [&] { scene.iterate(own_address, upstream); });
  }
  SECTION("of a resolver with an outgoing address") {
    misses(kClient, kServer, [&] { scene.iterate(other_address, upstream); });
  }
  SECTION("of a forwarder") {
    misses(kClient, kServer, [&] { scene.exchange(own_address, upstream, kUpstreamId); });
  }
  SECTION("of a forwarder with an outgoing address") {
    misses(kClient6, kServer6, [&] { scene.exchange(other_address, upstream, kUpstreamId); });
  }
  SECTION("of a host's own stub") {
    misses({"127.0.0.1", 40000}, {"127.0.0.1"},
           [&] { scene.exchange(other_address, upstream, kUpstreamId); });
  }
  SECTION("of a balancer and its backend, all on loopback") {
    misses({"127.0.0.1", 40000}, {"127.0.0.10"}, [&] {
      scene.exchange({"127.0.0.1", 50000}, {"127.0.0.11"}, kUpstreamId);
    });
  }
  SECTION("of a chain of forwarders") {
    misses(kClient, kServer, [&] {
      scene.ask(other_address, upstream, kUpstreamId);
      scene.exchange({"10.0.0.1", 50000}, {"8.8.8.8"}, kUpstreamId);
      scene.answer(other_address, upstream, kUpstreamId);
    });
  }
  const Replayed replayed = scene.replay();
  CHECK(replayed.ids == Ids{1, 2, 3});
  CHECK(replayed.skipped[Skip::kUpstream] == replayed.responses - 3);
  CHECK(replayed.codes().empty());
}

TEST_CASE("clients are not mistaken for forwarders") {
  Scene scene;
  SECTION("when the resolver's host is one of them") {
    scene.exchange(kClient, kServer, 1);
    scene.exchange({kServer.address, 50000}, kServer, 2);
  }
  SECTION("when a stub asks two servers at once") {
    scene.miss(kClient, kServer, 1, [&] { scene.exchange(kClient, {"192.0.2.54"}, 2); });
  }
  SECTION("when two of them happen to overlap at two addresses of a resolver") {
    for (int i = 0; i < 3; ++i) scene.exchange(numbered("2001:db8:1::", i), kServer6, 10 + i);
    scene.miss(kClient, kServer, 1, [&] { scene.exchange(kClient6, kServer6, 2); });
  }
  SECTION("when one clears RD") {
    scene.exchange(kClient, kServer, 1);
    scene.answer(kClient, kServer, 2, 0x8080);
  }
  const Replayed replayed = scene.replay();
  CHECK(replayed.lookups == replayed.responses);
}

TEST_CASE("a router that answers the resolver about local names is still its client") {
  const Host resolver{kServer.address, 50000};
  Scene scene;
  for (int id = 1; id <= 3; ++id) scene.exchange(kClient, kServer, id);
  scene.exchange(resolver, {kClient.address}, kUpstreamId);
  scene.exchange(kClient, kServer, 4);
  CHECK(scene.replay().ids == Ids{1, 2, 3, 4});
}

TEST_CASE("captured queries alone are lookup once their answers may be assumed") {
  Scene scene;
  for (int id = 1; id <= 3; ++id) scene.ask(kClient, kServer, id);
  CHECK(scene.replay().lookups == 0);
  const Replayed assumed = scene.replay({.assumed_ttl = 60});
  CHECK(assumed.lookups == 3);
  CHECK(assumed.assumed.ttls == 3);
}

TEST_CASE("a capture of one side is replayed as it is, with a warning") {
  Scene scene;
  SECTION("upstream") {
    for (int i = 0; i < 5; ++i) scene.iterate(kClient, {numbered("203.0.113.", i).address}, i);
    const Replayed replayed = scene.replay();
    CHECK(replayed.lookups == 5);
    CHECK(replayed.codes() == Codes{"upstream_only"});
  }
  SECTION("authoritative, though its host makes a lookup of its own") {
    for (int i = 0; i < 30; ++i) scene.iterate(numbered("203.0.113.", i), kServer, i);
    scene.ask(kClient, kServer, 100);
    scene.answer(kClient, kServer, 100, kAuthoritativeResponse | wire::flag::kRecursionDesired);
    scene.exchange({kServer.address, 50000}, {"9.9.9.9"}, 101);
    const Replayed replayed = scene.replay();
    CHECK(replayed.lookups == 31);
    CHECK(replayed.codes() == Codes{"authoritative_only"});
  }
}

TEST_CASE("a resolver that appears after the survey is still recognised") {
  Scene scene;
  for (int i = 0; i < 33'000; ++i) scene.answer(kClient, kServer, i);
  scene.exchange(kClient6, kServer6, 1);
  scene.exchange({kServer6.address, 50000}, {"2001:db8:9::9"}, kUpstreamId);
  const Replayed replayed = scene.replay();
  CHECK(replayed.lookups == 33'001);
  CHECK(replayed.skipped[Skip::kUpstream] == 1);
}

TEST_CASE("--server overrides the detection") {
  Scene scene;
  scene.miss(kClient, kServer, 1, [&] {
    scene.exchange({kServer.address, 50000}, {"9.9.9.9"}, 2);
  });
  const auto only = [](const char* address) {
    return replay::TrafficOptions{
        .servers = {formats::Address::from_text(address).value_or(formats::Address())}};
  };
  CHECK(scene.replay(only("9.9.9.9")).ids == Ids{2});
  CHECK(scene.replay(only("9.9.9.9")).skipped[Skip::kOtherServer] == 1);
  CHECK_THAT(scene.replay(only("8.8.8.8")).why_empty, ContainsSubstring("--server"));
}

TEST_CASE("dnstap's client side is replayed however little there is of it") {
  Data file = dnstap_start();
  for (uint16_t id = 0; id < 200; ++id) file += dnstap_frame({dns({.id = id}), kResolverResponse});
  CHECK(replay_file(file).side == Side::kUpstream);
  CHECK(replay_file(file + dnstap_frame({dns({.id = 777})})).ids == Ids{777});
}

TEST_CASE("real captures give the lookups that the resolvers counted") {
  const std::map<std::string, uint64_t> client_queries{{"bind-full.dnstap.zst", 16393},
                                                       {"unbound-full.pcap.zst", 16393},
                                                       {"unbound-mixed.dnstap.zst", 8219},
                                                       {"unbound-mixed.pcap.zst", 8219}};
  for (const auto& [name, count] : client_queries) {
    const Replayed replayed =
        replay_inputs({.inputs = {DNSCACHESIM_SOURCE_DIR "/testdata/" + name}});
    CHECK(replayed.lookups == count);
    CHECK(replayed.codes().empty());
  }
}

TEST_CASE("a response that is recorded twice is one lookup") {
  const Data query = udp(kClient, kServer, dns({.flags = kQuery}));
  const Data response = udp(kServer, kClient, dns());
  const auto lookups = [](const std::vector<Packet>& packets) {
    return replay_file(pcap(packets)).lookups;
  };
  CHECK(lookups({{query}, {query}, {response}, {response}}) == 1);
  CHECK(lookups({{query}, {response}, {query}, {response}}) == 2);
  CHECK(lookups({{response}, {response, kStart + kSecond}}) == 2);
  CHECK(lookups({{response}, {udp(kServer, kClient, dns({.name = "www.exampla"}))}}) == 2);
  CHECK(lookups({{response}, {udp(kServer, {kClient.address, 40001}, dns())}}) == 2);
  CHECK(replay_file(dnstap_frame() + dnstap_frame()).skipped[Skip::kDuplicate] == 1);
  CHECK(replay_file(dnstap_frame({.client = std::nullopt}) + dnstap_frame({.client = std::nullopt}))
            .lookups == 2);
}

TEST_CASE("duplicates are found at any place in a batch, and do not count towards a limit") {
  const int singles = GENERATE(0, 1);  // shifts the pairs
  Scene scene;
  for (int id = 0; id < 600; ++id) {
    scene.exchange(kClient, kServer, id);
    if (id >= singles) scene.answer(kClient, kServer, id);
  }
  CHECK(scene.replay().lookups == 600);
  const Replayed limited = scene.replay({.limit = 300});
  CHECK(limited.ids.size() == 300);
  CHECK(limited.ids.back() == 299);
  CHECK(limited.queries == 300);
  CHECK(limited.skipped[Skip::kDuplicate] == 299U - singles);
}

TEST_CASE("updates, transfers and responses with no question are counted and left out") {
  const Replayed replayed = replay_file(dnstap_frame({dns({.flags = 0xA800})}) +
                                        dnstap_frame({dns({.type = wire::type::kAxfr})}) +
                                        dnstap_frame({hex("0001 8181 0000 0000 0000 0000")}));
  CHECK(replayed.responses == 3);
  CHECK(replayed.skipped[Skip::kOtherOpcode] == 1);
  CHECK(replayed.skipped[Skip::kZoneTransfer] == 1);
  CHECK(replayed.skipped[Skip::kNoQuestion] == 1);
  CHECK_THROWS_WITH(replayed.require_lookups(), ContainsSubstring("input: nothing to replay"));
}

}  // namespace
}  // namespace dnscachesim::test
