#include "formats/packet/tcp.h"

#include <random>

#include "support/capture_files.h"
#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using formats::Skip;

// A server's side of one connection.
struct Connection {
  explicit Connection(uint16_t count, uint32_t first_sequence = 1000) : first(first_sequence) {
    for (uint16_t id = 0; id < count; ++id) {
      messages.push_back(dns({.id = id, .data_size = size_t{7} * (id % 5)}));
      starts.push_back(stream.size());
      stream += framed(messages.back());
    }
    starts.push_back(stream.size());
  }

  Packet syn(const Data& payload = {}) const {
    return {tcp(kServer, kClient, first - 1, payload, kSyn | kAck)};
  }
  Packet part(size_t begin, size_t end = Data::npos, int64_t time_ns = kStart) const {
    return {tcp(kServer, kClient, static_cast<uint32_t>(first + begin),
                stream.substr(begin, end - begin)),
            time_ns};
  }
  Packet message(size_t index) const { return part(starts[index], starts[index + 1]); }

  uint32_t first;
  std::vector<Data> messages;
  std::vector<size_t> starts;
  Data stream;
};

std::vector<Data> messages_in(const std::vector<Packet>& packets) {
  return read_capture(pcap(packets)).bytes();
}

TEST_CASE("a TCP stream may be split anywhere, with or without its SYN") {
  const Connection c(3);
  for (size_t at = 1; at < c.stream.size(); ++at) {
    INFO(at);
    REQUIRE(messages_in({c.syn(), c.part(0, at), c.part(at)}) == c.messages);
    REQUIRE(messages_in({c.part(0, at), c.part(at)}) == c.messages);
  }
}

TEST_CASE("a TCP message has the time of its last segment") {
  const Connection c(1);
  const Reading reading =
      read_capture(pcap({c.syn(), c.part(0, 2), c.part(2, Data::npos, kStart + kSecond)}));
  REQUIRE(reading.messages.size() == 1);
  CHECK(reading.messages[0].time_ns == kStart + kSecond);
  CHECK(reading.messages[0].transport == formats::Transport::kStream);
}

TEST_CASE("Fast Open data and a repeated SYN are read once") {
  const Connection c(2);
  const Packet opening = c.syn(framed(c.messages[0]));
  CHECK(messages_in({opening, opening, c.message(1)}) == c.messages);
  CHECK(messages_in({opening, c.message(0), c.message(1)}) == c.messages);
}

TEST_CASE("a capture that starts inside a TCP message resumes at the next") {
  const Connection c(3);
  for (size_t at = 1; at <= c.starts[1]; ++at) {
    INFO(at);
    REQUIRE(messages_in({c.part(at)}) == std::vector{c.messages[1], c.messages[2]});
  }
}

TEST_CASE("a capture may start with a later TCP segment") {
  const Connection c(2);
  CHECK(messages_in({c.message(1), c.message(0), c.message(0)}) ==
        std::vector{c.messages[1], c.messages[0]});
}

TEST_CASE("reading resumes after a TCP gap") {
  const Connection c(5);
  const std::vector<Data> all_but_second{c.messages[0], c.messages[2], c.messages[3],
                                         c.messages[4]};
  for (size_t at = c.starts[1] + 4; at <= c.starts[2]; ++at) {
    const Reading reading = read_capture(pcap({c.syn(), c.part(0, c.starts[1] + 3), c.part(at)}));
    REQUIRE(reading.bytes() == all_but_second);
    REQUIRE(reading.log.skipped[Skip::kTcpIncomplete] >= 1);
  }
}

TEST_CASE("a TCP gap is given up after a while, so that its messages keep their place in time") {
  const Connection c(3);
  const int64_t later = kStart + 2 * formats::TcpReassembler::kGapTimeoutNs;
  const Data last = dns({.id = 99});
  CHECK(messages_in({c.syn(),
                     c.part(5, c.starts[2] + 1),
                     c.part(c.starts[2] + 1, Data::npos, later),
                     {udp(kServer, kClient, last), later}}) ==
        std::vector{c.messages[1], c.messages[2], last});
}

TEST_CASE("a segment that the snap length cut loses only its own messages") {
  const Connection c(4);
  const Reading reading = read_capture(
      pcap({c.syn(), c.part(0, c.starts[3]), c.message(3)}, {.snap_length = 40 + c.starts[2] - 1}));
  CHECK(reading.bytes() == std::vector{c.messages[0], c.messages[3]});
  CHECK(reading.log.skipped[Skip::kCutBySnapLength] == 1);
}

TEST_CASE("ports may be used again") {
  const Connection earlier(1, 5000);
  const Connection later(1, 4000);
  const Connection far_off(1, 0x70000000);
  CHECK(messages_in({earlier.syn(), earlier.part(0), later.syn(), later.part(0), far_off.part(0)})
            .size() == 3);
}

TEST_CASE("a malformed TCP message does not hide the next") {
  const Connection c(0);
  const Reading reading = read_capture(
      pcap({c.syn(), {tcp(kServer, kClient, c.first, framed("nonsense") + framed(dns()))}}));
  CHECK(reading.bytes() == std::vector{dns()});
  CHECK(reading.log.skipped[Skip::kMalformedDns] == 1);
}

TEST_CASE("reordered, repeated and overlapping segments give each message once") {
  std::mt19937 random(1);
  const Connection c(12, UINT32_MAX - 200);  // the sequence numbers wrap
  // Half of the cuts fall between messages, as most real ones do.
  const auto cut = [&] {
    return random() % 2 == 0 ? c.starts[random() % c.starts.size()] : random() % c.stream.size();
  };
  for (int round = 0; round < 300; ++round) {
    std::set<size_t> cuts{0, c.stream.size()};
    for (int i = 0; i < 10; ++i) cuts.insert(cut());
    std::vector<Packet> packets;
    for (auto at = cuts.begin(); *at != c.stream.size(); ++at)
      packets.push_back(c.part(*at, *std::next(at)));
    for (int i = 0; i < 4; ++i) {
      const auto [begin, end] = std::minmax({cut(), cut()});
      packets.push_back(c.part(begin, end));
    }
    std::ranges::shuffle(packets, random);
    packets.insert(packets.begin(), c.syn());
    std::vector<Data> got = messages_in(packets);
    std::ranges::sort(got);
    INFO("round " << round);
    REQUIRE(got.size() == c.messages.size());
    REQUIRE(got == c.messages);
  }
}

}  // namespace
}  // namespace dnscachesim::test
