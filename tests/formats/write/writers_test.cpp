#include <pcap/pcap.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "cache/wire/message_builder.h"
#include "formats/write/event_writer.h"
#include "replay/trace/traffic.h"
#include "support/catch.h"

namespace dnscachesim::formats {
namespace {

constexpr int64_t kFirstNs = 1'700'000'000'123'456'789;

// Events, and a file of them that goes when the test ends.
class Recording {
 public:
  explicit Recording(const std::string& name)
      : path_(std::filesystem::temp_directory_path() / (std::to_string(getpid()) + name)) {}
  ~Recording() { std::remove(path_.c_str()); }

  /// A query, and a response of `size` bytes, at least 28.
  void add_exchange(Event event, size_t size) {
    const std::vector<uint8_t> data(size - 28, 0xA7);
    for (const uint16_t flags : {uint16_t{0}, wire::flag::kResponse}) {
      builder_.begin(static_cast<uint16_t>(batch_.events.size() / 2), flags);
      builder_.add_question({}, 999);
      if (flags != 0) builder_.add({.type = 999, .data = data});
      REQUIRE(event.message.parse(batch_.keep(builder_.bytes())) == wire::ParseError::kNone);
      event.time_ns = kFirstNs + static_cast<int64_t>(batch_.events.size()) * 1'000'001;
      batch_.events.push_back(event);
    }
  }

  void write() const {
    std::ofstream file(path_, std::ios::binary);
    ByteSink sink(path_, [&](Bytes bytes) { file << as_text(bytes); });
    const auto writer = make_event_writer(written_format_of(path_).value(), sink);
    for (const Event& event : batch_.events) writer->write(event);
    writer->finish();
    file.close();
    CHECK(sink.bytes_written() == std::filesystem::file_size(path_));
  }

  /// Writes the file and reads it.
  std::vector<Event> read_back() {
    write();
    std::vector<Event> read;
    replay::TrafficOptions options{.inputs = {path_}, .strict = true};
    options.observer = [&](std::span<const Event> events) {
      for (const Event& event : events) {
        read.push_back(event);
        read.back().message = event.message.moved_to(batch_.keep(event.message.bytes()).data());
      }
    };
    replay::read_lookups(options, {}, [](replay::LookupBatch /*lookups*/) {});
    return read;
  }

  const std::vector<Event>& events() const { return batch_.events; }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  wire::MessageBuilder builder_;
  Batch batch_;
};

Event between(const char* client, const char* server, Transport transport, uint16_t port = 40000) {
  return {.client = Address::from_text(client).value(),
          .server = Address::from_text(server).value(),
          .client_port = port,
          .server_port = 53,
          .transport = transport,
          .side = Side::kClient};
}

void add_every_kind_of_exchange(Recording& recording) {
  for (const auto& [client, server] :
       {std::pair{"10.0.0.1", "192.0.2.53"}, {"2001:db8::1", "2001:db8::53"}}) {
    for (const size_t size : {28, 29, 30, 31, 1438, 1439, 65507}) {
      recording.add_exchange(between(client, server, Transport::kUdp), size);
      recording.add_exchange(between(client, server, Transport::kStream), size);
    }
    recording.add_exchange(between(client, server, Transport::kStream), 65535);
  }
}

auto facts_of(const Event& event) {
  return std::tuple(event.time_ns, event.client, event.server, event.client_port, event.server_port,
                    event.transport, as_text(event.message.bytes()));
}

void check_same(const std::vector<Event>& read, const std::vector<Event>& written) {
  REQUIRE(read.size() == written.size());
  CHECK(std::ranges::equal(read, written, {}, facts_of, facts_of));
}

// RFC 1071: a correct packet's words sum to a multiple of 0xFFFF.
bool sums_to_zero(Bytes bytes, uint64_t sum = 0) {
  for (size_t i = 0; i < bytes.size(); ++i) sum += i % 2 == 0 ? bytes[i] * 256 : bytes[i];
  return sum % 0xFFFF == 0;
}

bool has_true_lengths_and_checksums(Bytes frame) {
  const Bytes ip = frame.subspan(14);
  if (load_be16(&frame[12]) == 0x0800) {
    return load_be16(&ip[2]) == ip.size() && sums_to_zero(ip.first(20)) &&
           sums_to_zero(ip.subspan(12), ip[9] + ip.size() - 20);
  }
  return load_be16(&ip[4]) == ip.size() - 40 && sums_to_zero(ip.subspan(8), ip[6] + ip.size() - 40);
}

TEST_CASE("what is written reads back the same, in each format and compression") {
  const std::string format = GENERATE(".pcap", ".dnstap");
  const std::string compression = GENERATE("", ".zst", ".gz", ".xz", ".lz4", ".bz2");
  INFO(format << compression);
  Recording recording(format + compression);
  add_every_kind_of_exchange(recording);
  check_same(recording.read_back(), recording.events());
  CHECK((std::filesystem::file_size(recording.path()) < 40'000) == !compression.empty());
}

TEST_CASE("libpcap reads the pcap, and its checksums are right") {
  Recording recording(".pcap");
  add_every_kind_of_exchange(recording);
  recording.write();
  std::array<char, PCAP_ERRBUF_SIZE> error{};
  const std::unique_ptr<pcap_t, decltype(&pcap_close)> file(
      pcap_open_offline(recording.path().c_str(), error.data()), pcap_close);
  REQUIRE(file != nullptr);
  CHECK(pcap_datalink(file.get()) == DLT_EN10MB);
  pcap_pkthdr* header = nullptr;
  const uint8_t* frame = nullptr;
  size_t packets = 0;
  for (; pcap_next_ex(file.get(), &header, &frame) == 1; ++packets) {
    if (packets == 0) CHECK(header->ts.tv_usec == 123'456);
    REQUIRE(has_true_lengths_and_checksums({frame, header->caplen}));
  }
  // Per address family: 14 datagrams, a handshake, 8 queries, and responses in 5 + 2 + 92 segments.
  CHECK(packets == 2 * (14 + 3 + 8 + 99));
}

TEST_CASE("more connections than the pcap writer keeps open all read back") {
  Recording recording(".pcap");
  for (int round = 0; round < 2; ++round) {
    for (uint16_t port = 10'000; port < 15'000; ++port) {
      recording.add_exchange(between("10.0.0.1", "192.0.2.53", Transport::kStream, port), 40);
    }
  }
  check_same(recording.read_back(), recording.events());
}

TEST_CASE("pcap carries what a packet could not: huge datagrams, TLS, unknown endpoints") {
  Recording recording(".pcap");
  recording.add_exchange(between("10.0.0.1", "192.0.2.53", Transport::kUdp), 65508);
  Event encrypted = between("10.0.0.2", "192.0.2.53", Transport::kStream);
  encrypted.server_port = 853;
  recording.add_exchange(encrypted, 100);
  recording.add_exchange({}, 100);
  const std::vector<Event> read = recording.read_back();
  REQUIRE(read.size() == 6);
  CHECK(read[1].transport == Transport::kStream);
  CHECK(read[1].message.bytes().size() == 65508);
  CHECK(read[3].server_port == 53);
  CHECK(read[5].client.to_text() == "0.0.0.0");
}

TEST_CASE("dnstap keeps the side, and leaves out what is unknown") {
  Recording recording(".dnstap");
  for (const Side side : {Side::kClient, Side::kUpstream, Side::kAuthoritative}) {
    recording.add_exchange({.side = side}, 50);
  }
  const std::vector<Event> read = recording.read_back();
  check_same(read, recording.events());
  CHECK(std::ranges::equal(read, recording.events(), {}, &Event::side, &Event::side));
}

TEST_CASE("a name gives the format") {
  CHECK(written_format_of("a.dnstap/B.PCAP.GZ") == WrittenFormat::kPcap);
  CHECK(written_format_of("b.fstrm") == WrittenFormat::kDnstap);
  CHECK_FALSE(written_format_of("b.zst"));
}

}  // namespace
}  // namespace dnscachesim::formats
