#include "formats/packet/decoder.h"
#include "support/capture_files.h"
#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using formats::Skip;

Reading read_packets(const std::vector<Data>& packets, const PcapForm& form = {}) {
  std::vector<Packet> timed;
  timed.reserve(packets.size());
  for (const Data& bytes : packets) timed.push_back({bytes});
  return read_capture(pcap(timed, form));
}

uint64_t all_skips(const Reading& reading) {
  uint64_t total = 0;
  reading.log.skipped.for_each([&](std::string_view /*name*/, uint64_t count) { total += count; });
  return total;
}

TEST_CASE("a message is found in every link type and tunnel") {
  for (const Encapsulation& form : encapsulations(dns())) {
    INFO(form.name);
    const Reading reading = read_packets({form.frame}, {.link_type = form.link_type});
    REQUIRE(reading.bytes() == std::vector{dns()});
    const ReadMessage& message = reading.messages[0];
    const bool ipv6 = message.server == "2001:db8::53#53";
    CHECK((ipv6 || message.server == "192.0.2.53#53"));
    CHECK(message.client == (ipv6 ? "2001:db8::7#40000" : "198.51.100.7#40000"));
  }
}

TEST_CASE("a packet cut at any length is read or counted") {
  for (const Encapsulation& form : encapsulations(dns())) {
    INFO(form.name);
    std::vector<Data> cuts;
    const size_t message_end = form.frame.find(dns()) + dns().size();
    for (size_t size = 0; size < message_end; ++size) cuts.push_back(form.frame.substr(0, size));
    const Reading reading = read_packets(cuts, {.link_type = form.link_type});
    CHECK(reading.messages.empty());
    CHECK(all_skips(reading) == cuts.size());
  }
}

TEST_CASE("the client is the host that asks, in both directions") {
  const Reading reading =
      read_packets({udp(kClient, kServer, dns({.flags = kQuery})), udp(kServer, kClient, dns())});
  REQUIRE(reading.messages.size() == 2);
  CHECK(reading.messages[0].client == "198.51.100.7#40000");
  CHECK(reading.messages[1].client == "198.51.100.7#40000");
}

TEST_CASE("each skipped packet has its reason") {
  const Data response = udp(kServer, kClient, dns());
  const auto reason_is = [](Skip reason, const Data& packet, const PcapForm& form = {}) {
    const Reading reading = read_packets({packet}, form);
    return reading.messages.empty() && reading.log.skipped[reason] == 1 && all_skips(reading) == 1;
  };
  CHECK(reason_is(Skip::kNotIp, ethernet(0x0806, Data(28, '\0')), {.link_type = 1}));
  CHECK(reason_is(Skip::kUnknownLinkType, response, {.link_type = 189}));
  CHECK(
      reason_is(Skip::kNotUdpOrTcp, ip(kClient, kServer, 1, hex("0303 0000 00000000") + response)));
  CHECK(reason_is(Skip::kOtherPort, udp({"192.0.2.9", 5353}, {"224.0.0.251", 5353}, dns())));
  CHECK(reason_is(Skip::kMalformedPacket, hex("41") + response.substr(1)));
  CHECK(reason_is(Skip::kCutBySnapLength, response, {.snap_length = 60}));
  CHECK(reason_is(Skip::kMalformedDns, udp(kServer, kClient, "not DNS at all")));
  CHECK(reason_is(Skip::kTcpControl, tcp(kServer, kClient, 1, "closing", kReset)));
}

TEST_CASE("odd but sound messages are read") {
  const std::string label(63, '\xFF');
  const Data longest = dns({.name = label + "." + label + "." + label + "." + Data(61, '\0')});
  const Data unknown_type = dns({.type = 65280});
  const Data no_question = hex("0001 8181 0000 0000 0000 0000");
  const Reading reading =
      read_packets({udp(kServer, kClient, longest), udp(kServer, kClient, unknown_type),
                    udp(kServer, kClient, no_question), udp(kServer, kClient, dns() + "padding")});
  CHECK(reading.bytes() == std::vector{longest, unknown_type, no_question, dns()});
}

TEST_CASE("other ports are read on request, and noted otherwise") {
  const Data file = pcap(
      {{udp({"192.0.2.53", 5300}, kClient, dns())}, {udp({"192.0.2.9", 5353}, kClient, dns())}});
  CHECK(read_capture(file).log.dns_on_other_ports == std::map<uint16_t, uint64_t>{{5300, 1}});
  CHECK(read_capture(file, {.ports = {53, 5300}}).messages.size() == 1);
}

TEST_CASE("tunnels nest up to a limit") {
  Data packet = udp(kServer, kClient, dns());
  for (int i = 1; i < formats::PacketDecoder::kMaxHeaders; ++i)
    packet = ip(kServer, kClient, 4, packet);
  CHECK(read_packets({packet}).log.skipped[Skip::kNestedTooDeep] == 1);
  CHECK(read_packets({packet.substr(20)}).messages.size() == 1);
}

TEST_CASE("fragments are joined in any order") {
  const Data message = dns({.data_size = 60});
  for (const Data& whole : {udp(kServer, kClient, message), udp(kServer6, kClient6, message)}) {
    std::vector<Data> parts = fragments(whole, 32);
    REQUIRE(parts.size() == 4);
    std::ranges::sort(parts);
    do {
      const Reading reading = read_packets(parts);
      REQUIRE(reading.bytes() == std::vector{message});
      REQUIRE(all_skips(reading) == 0);
    } while (std::next_permutation(parts.begin(), parts.end()));
  }
}

TEST_CASE("fragments may repeat, overlap, be empty, interleave or hold a tunnel") {
  const Data message = dns({.data_size = 60});
  const Data whole = udp(kServer, kClient, message);
  const std::vector<Data> halves = fragments(whole, 56);
  const std::vector<Data> quarters = fragments(whole, 32);
  const std::vector<Data> others = fragments(whole, 56, 8);
  const Data empty = hex("4500 0014") + quarters[1].substr(4, 16);
  CHECK(read_packets({halves[0], halves[0], empty, quarters[1], halves[1]}).bytes() ==
        std::vector{message});
  CHECK(read_packets({halves[0], others[0], others[1], halves[1]}).bytes() ==
        std::vector{message, message});
  CHECK(read_packets(fragments(ip(kServer, kClient, 4, whole), 48)).bytes() ==
        std::vector{message});
}

TEST_CASE("fragments that never complete are counted") {
  using Limits = formats::FragmentReassembler;
  const std::vector<Data> parts = fragments(udp(kServer, kClient, dns()), 32);
  SECTION("when the rest comes too late") {
    const Reading reading =
        read_capture(pcap({{parts[0]}, {parts[1], kStart + 2 * Limits::kTimeoutNs}}));
    CHECK(reading.messages.empty());
    CHECK(reading.log.skipped[Skip::kIncompleteFragments] == 2);
  }
  SECTION("when too many others wait") {
    std::vector<Data> packets{parts[0]};
    for (uint16_t id = 0; id < Limits::kMaxDatagrams; ++id)
      packets.push_back(parts[0].substr(0, 4) + big_endian(100 + id, 2) + parts[0].substr(6));
    packets.push_back(parts[1]);
    const Reading reading = read_packets(packets);
    CHECK(reading.messages.empty());
    CHECK(reading.log.skipped[Skip::kIncompleteFragments] == packets.size());
  }
}

}  // namespace
}  // namespace dnscachesim::test
