#include <pcap/pcap.h>

#include "formats/input/decompress.h"
#include "formats/input/file_source.h"
#include "support/capture_files.h"
#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using formats::Side;
using formats::Skip;

Data response(uint16_t id) {
  return udp(kServer, kClient, dns({.id = id}));
}

std::vector<int64_t> times_in(const Reading& reading) {
  std::vector<int64_t> times;
  times.reserve(reading.messages.size());
  for (const ReadMessage& message : reading.messages) times.push_back(message.time_ns - kStart);
  return times;
}

// The payload and time of each UDP packet over IPv4, by libpcap.
std::vector<std::pair<Data, int64_t>> read_with_libpcap(Data file) {
  std::array<char, PCAP_ERRBUF_SIZE> error{};
  pcap_t* handle = pcap_fopen_offline_with_tstamp_precision(
      fmemopen(file.data(), file.size(), "rb"), PCAP_TSTAMP_PRECISION_NANO, error.data());
  REQUIRE(handle != nullptr);
  const size_t link_size = pcap_datalink(handle) == DLT_EN10MB      ? 14
                           : pcap_datalink(handle) == DLT_LINUX_SLL ? 16
                                                                    : 20;
  std::vector<std::pair<Data, int64_t>> found;
  pcap_pkthdr* header = nullptr;
  for (const uint8_t* bytes = nullptr; pcap_next_ex(handle, &header, &bytes) == 1;) {
    const Data packet = Data(as_text({bytes, header->caplen})).substr(link_size);
    if (packet[0] == 0x45 && packet[9] == 17)
      found.emplace_back(packet.substr(28), header->ts.tv_sec * kSecond + header->ts.tv_usec);
  }
  pcap_close(handle);
  return found;
}

void check_against_libpcap(const Data& file) {
  std::vector<std::pair<Data, int64_t>> ours;
  for (const ReadMessage& message : read_capture(file, {.filter = "ip and udp"}, 10'000).messages)
    ours.emplace_back(message.bytes, message.time_ns);
  REQUIRE(ours.size() >= 2);
  CHECK((ours == read_with_libpcap(file)));
}

TEST_CASE("a real capture reads as libpcap reads it") {
  formats::ReadControl control;
  formats::ByteStream stream = formats::decompressed(
      formats::open_file(DNSCACHESIM_SOURCE_DIR "/testdata/unbound-mixed.pcap.zst", control));
  stream.ensure(formats::ByteStream::kMaxContiguous);
  check_against_libpcap(Data(as_text(stream.available())));
}

TEST_CASE("both byte orders and time units read as libpcap reads them") {
  const Data first = ethernet(0x0800, response(1));
  const Data second = ethernet(0x0800, response(2));
  for (const bool swapped : {false, true}) {
    for (const bool nanoseconds : {false, true}) {
      check_against_libpcap(pcap({{first, kStart + 123'456'789}, {second, kStart + kSecond}},
                                 {1, swapped, nanoseconds}));
      const Pcapng ng{swapped};
      const uint64_t ticks = nanoseconds ? kStart + 5 : kStart / 1000 + 5;
      check_against_libpcap(ng.section() +
                            ng.interface(1, nanoseconds ? ng.option(9, "\x09") : "") +
                            ng.packet(0, ticks, first) + ng.packet(0, ticks + 1, second));
    }
  }
}

TEST_CASE("a file cut at any length gives its whole records, and says that it is cut") {
  const Pcapng ng;
  const Data header = pcap({});
  const auto record = [&](uint16_t id) { return pcap({{response(id)}}).substr(header.size()); };
  const std::vector<std::vector<Data>> files{
      {header, record(1), record(2)},
      {ng.section() + ng.interface(101), ng.packet(0, kStart / 1000, response(1)),
       ng.packet(0, kStart / 1000, response(2))},
      {dnstap_start(), dnstap_frame({dns({.id = 1})}), dnstap_frame({dns({.id = 2})})}};
  for (const std::vector<Data>& parts : files) {
    const Data file = parts[0] + parts[1] + parts[2];
    const size_t first_end = parts[0].size() + parts[1].size();
    for (size_t size = 0; size <= file.size(); ++size) {
      INFO(size << " of " << file.size());
      Reading reading;
      try {
        reading = read_capture(file.substr(0, size), {}, 5);
      } catch (const std::runtime_error& error) {
        REQUIRE(size < parts[0].size());
        REQUIRE_THAT(error.what(), ContainsSubstring("input: "));
        continue;
      }
      REQUIRE(reading.messages.size() == size_t{size >= first_end} + size_t{size == file.size()});
      const bool at_boundary = size == parts[0].size() || size == first_end || size == file.size();
      if (size >= parts[0].size()) REQUIRE(reading.log.damage.empty() == at_boundary);
    }
  }
}

TEST_CASE("pcap files that were joined with cat are read through") {
  const Data joined =
      pcap({{response(1)}}) + pcap({{ethernet(0x0800, response(2))}}, {1, true, true});
  const Reading reading = read_capture(joined);
  CHECK(reading.bytes() == std::vector{dns({.id = 1}), dns({.id = 2})});
  CHECK(reading.log.damage.empty());
}

TEST_CASE("a pcap file ends at garbage or zeroes") {
  for (const Data& tail : {Data(100, '\xEE'), Data(100, '\0')}) {
    const Data sound = pcap({{response(1)}});
    const Reading reading = read_capture(sound + tail);
    CHECK(reading.messages.size() == 1);
    REQUIRE(reading.log.damage.size() == 1);
    CHECK_THAT(reading.log.damage[0], ContainsSubstring("at byte " + std::to_string(sound.size())));
  }
}

TEST_CASE("pcapng sections and interfaces may differ in everything") {
  const Pcapng a{false};
  const Pcapng b{true};
  const uint64_t start = kStart / kSecond;
  const Data file =
      a.section() + a.interface(1) + a.interface(101, a.option(2, "eth0x") + a.option(9, "\x03")) +
      a.interface(189) + a.packet(0, start * 1'000'000 + 1, ethernet(0x0800, response(1))) +
      a.block(0xBAD, "custom") + a.packet(1, start * 1000 + 2, response(2)) +
      a.packet(2, start * 1'000'000, "USB") + b.section() +
      b.interface(101, b.option(9, "\x82") + b.option(14, b.number(start, 8))) +
      b.packet(0, 3, response(3)) + b.block(3, b.number(response(4).size(), 4) + response(4)) +
      b.block(5, Data(12, '\0') + b.option(5, b.number(7, 8))) +
      b.block(5, Data(12, '\0') + b.option(5, b.number(9, 8)));
  const Reading reading = read_capture(file);
  CHECK(times_in(reading) == std::vector<int64_t>{1000, 2'000'000, 750'000'000, 750'000'000});
  CHECK(reading.log.unknown_link_types == std::set<std::string>{"189 (USB_LINUX)"});
  CHECK(reading.log.dropped_packets == 9);
  CHECK(reading.log.damage.empty());
}

TEST_CASE("a pcapng packet over the limit, or on no interface, is skipped") {
  const Pcapng ng;
  const Reading reading =
      read_capture(ng.section() + ng.interface(101) + ng.packet(0, 0, Data(2 << 20, 'x')) +
                       ng.packet(4, 0, response(1)) + ng.packet(0, 0, response(2)),
                   {}, 50'000);
  CHECK(reading.bytes() == std::vector{dns({.id = 2})});
  CHECK(reading.log.skipped[Skip::kOversized] == 1);
  CHECK(reading.log.skipped[Skip::kMalformedPacket] == 1);
}

TEST_CASE("a filter is compiled for each link type") {
  const Data other = udp(kServer6, kClient6, dns());
  for (const Data& file :
       {pcap({{response(1)}, {other}}),
        pcap({{hex("00000002") + response(1)}, {hex("0000001e") + other}}, {0, true})}) {
    const Reading reading = read_capture(file, {.filter = "src host 192.0.2.53"});
    CHECK(reading.bytes() == std::vector{dns({.id = 1})});
    CHECK(reading.log.skipped[Skip::kFiltered] == 1);
  }
  CHECK_THROWS_WITH(read_capture(pcap({}), {.filter = "vlan 7"}),
                    ContainsSubstring("input: --filter"));
}

TEST_CASE("dnstap gives the side, endpoints and time of each frame") {
  const Reading reading = read_capture(
      dnstap_start() + dnstap_frame({dns({.flags = kQuery}), kClientQuery, kStart + 5}) +
      dnstap_frame({.type = kResolverResponse, .client = kClient6}) +
      dnstap_frame({.type = kAuthResponse}) + dnstap_stop());
  REQUIRE(reading.messages.size() == 3);
  CHECK(reading.messages[0] == ReadMessage{dns({.flags = kQuery}), kStart + 5, "198.51.100.7#40000",
                                           "192.0.2.53#53", formats::Transport::kUdp,
                                           Side::kClient});
  CHECK(reading.messages[1].side == Side::kUpstream);
  CHECK(reading.messages[1].client == "2001:db8::7#40000");
  CHECK(reading.messages[2].side == Side::kAuthoritative);
}

TEST_CASE("dnstap frames may lack any field, and the file its control frames") {
  const Reading reading = read_capture(dnstap_frame({.time_ns = kStart + 9}) +
                                       dnstap_frame({.time_ns = 0, .client = std::nullopt}) +
                                       dnstap_frame({.type = 0}) + dnstap_frame({.message = ""}));
  CHECK(times_in(reading) == std::vector<int64_t>{9, 9, 0});
  CHECK(reading.log.skipped[Skip::kNoDnsMessage] == 1);
  CHECK(reading.log.untimed == 1);
  CHECK(reading.log.damage.empty());
}

TEST_CASE("dnstap is read on after a restart, wherever it cut a frame") {
  const Data cut = dnstap_frame({dns({.id = 2})});
  const Data after =
      dnstap_start() + dnstap_frame({dns({.id = 3})}) + dnstap_frame({dns({.id = 4})});
  size_t lossless = 0;
  for (size_t size = 0; size < cut.size(); ++size) {
    INFO(size);
    const Reading reading =
        read_capture(dnstap_start() + dnstap_frame({dns({.id = 1})}) + cut.substr(0, size) + after);
    // By chance the cut frame may decode with what follows it, and take one frame along.
    REQUIRE(reading.bytes().front() == dns({.id = 1}));
    REQUIRE(reading.bytes().back() == dns({.id = 4}));
    lossless +=
        reading.bytes() == std::vector{dns({.id = 1}), dns({.id = 3}), dns({.id = 4})} ? 1 : 0;
    REQUIRE(reading.log.damage.empty() == (size == 0));
  }
  CHECK(lossless * 10 >= cut.size() * 9);
}

TEST_CASE("a dnstap frame over the limit is skipped") {
  const Reading reading =
      read_capture(dnstap_start() + hex("7fffffff") + Data(5000, 'x') + dnstap_frame());
  CHECK(reading.bytes() == std::vector{dns()});
  CHECK(reading.log.skipped[Skip::kOversized] == 1);
}

TEST_CASE("dnstap frames are chosen by identity") {
  const Data file = dnstap_start() + dnstap_frame({.identity = "ams"}) +
                    dnstap_frame({.identity = "fra"}) + dnstap_frame();
  const Reading reading = read_capture(file, {.identity = "fra"});
  CHECK(reading.messages.size() == 1);
  CHECK(reading.log.skipped[Skip::kOtherIdentity] == 2);
  CHECK(reading.log.identities == std::set<std::string>{"ams", "fra"});
}

TEST_CASE("what cannot be read is refused by name") {
  CHECK_THROWS_WITH(read_capture(""), "input: it is empty");
  CHECK_THROWS_WITH(read_capture(dnstap_start("protobuf:other")),
                    ContainsSubstring("other than dnstap"));
  CHECK_THROWS_WITH(read_capture(hex("83 65") + "C-DNS"), ContainsSubstring("C-DNS"));
  CHECK_THROWS_WITH(read_capture(Data(257, '\1') + "ustar"), ContainsSubstring("tar archive"));
}

TEST_CASE("a wild timestamp takes the time of its neighbours") {
  const auto seconds_after = [](const std::vector<int64_t>& seconds) {
    std::vector<Packet> packets;
    packets.reserve(seconds.size());
    for (const int64_t second : seconds)
      packets.push_back({response(1), kStart + second * kSecond});
    std::vector<int64_t> times = times_in(read_capture(pcap(packets)));
    for (int64_t& time : times) time /= kSecond;
    return times;
  };
  using Times = std::vector<int64_t>;
  constexpr int64_t kYear = 31'536'000;
  CHECK(seconds_after({0, 1, 600, 2, 3, 4}) == Times{0, 1, 1, 2, 3, 4});
  CHECK(seconds_after({0, kYear, kYear, 1, 2, 3}) == Times{0, 0, 0, 1, 2, 3});
  CHECK(seconds_after({kYear, 1, 2, 3}) == Times{1, 1, 2, 3});
  CHECK(seconds_after({-kYear, 1, 2, 3}) == Times{1, 1, 2, 3});
  CHECK(seconds_after({0, 1, 2, kYear}) == Times{0, 1, 2, 2});
  for (const Times& true_gaps : {Times{0, 1, kYear, kYear + 1}, Times{0, 86400, 200'000, 900'000},
                                 Times{0, 1, kYear, kYear, kYear, kYear + 1}}) {
    CHECK(seconds_after(true_gaps) == true_gaps);
  }
  for (const size_t place : {formats::Batch::kTargetSize - 1, formats::Batch::kTargetSize}) {
    Times steady(formats::Batch::kTargetSize + 5, 0);
    steady[place] = 3600;
    CHECK(seconds_after(steady) == Times(steady.size(), 0));
  }
}

}  // namespace
}  // namespace dnscachesim::test
