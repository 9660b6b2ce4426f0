#include <numeric>

#include "replayed.h"
#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using Codes = std::vector<std::string>;
using Ids = std::vector<int>;

constexpr int64_t kTick = kSecond / 100;

// Lookup number `id` comes `id` ticks after the start.
Packet lookup(int id, int64_t time_ns = -1) {
  return {udp(kServer, kClient, dns({.id = static_cast<uint16_t>(id)})),
          kStart + (time_ns < 0 ? id * kTick : time_ns)};
}

std::vector<Packet> lookups(int begin, int end, int step = 1) {
  std::vector<Packet> packets;
  for (int id = begin; id < end; id += step) packets.push_back(lookup(id));
  return packets;
}

Ids ids(int begin, int end) {
  Ids all(static_cast<size_t>(end - begin));
  std::iota(all.begin(), all.end(), begin);
  return all;
}

TEST_CASE("rotated files are merged by time, whatever their names") {
  const InputFolder folder;
  for (int i = 0; i < 5; ++i)
    folder.write("day/" + std::to_string(i * 3 % 5) + ".pcap",
                 pcap(lookups(i * 1100, (i + 1) * 1100)));
  const Replayed whole = replay_file(pcap(lookups(0, 5500)));
  for (const char* input : {"", "/day/*.pcap", "/d?y"}) {
    const Replayed merged = replay_inputs({.inputs = {folder.path() + input}});
    CHECK((merged.ids == ids(0, 5500)));
    CHECK(merged.files == 5);
    CHECK(merged.digest == whole.digest);
  }
  CHECK(replay_file(pcap(lookups(1, 5500))).digest != whole.digest);
}

TEST_CASE("overlapping files of any format are interleaved") {
  const InputFolder folder;
  Data tap = dnstap_start();
  for (int id = 2; id < 4000; id += 3)
    tap += dnstap_frame(
        {dns({.id = static_cast<uint16_t>(id)}), kClientResponse, kStart + id * kTick});
  folder.write("a", tap);
  folder.write("b", pcap(lookups(1, 4000, 3)));
  folder.write("c", pcap(lookups(0, 4000, 3)));
  const std::string last = folder.write("d", pcap(lookups(4000, 6500)));
  const Replayed merged = replay_inputs({.inputs = {last, folder.path()}});
  CHECK((merged.ids == ids(0, 6500)));
  CHECK(merged.formats == Codes{"dnstap", "pcap"});
}

TEST_CASE("TCP streams and fragments carry over from file to file") {
  const Data stream = framed(dns({.id = 2}));
  const std::vector<Data> parts = fragments(udp(kServer, kClient, dns({.id = 3})), 32);
  const InputFolder folder;
  folder.write(
      "z", pcap({lookup(1), {tcp(kServer, kClient, 0, stream.substr(0, 9)), kStart + 2 * kTick}}));
  folder.write("y", pcap({{tcp(kServer, kClient, 9, stream.substr(9, 9)), kStart + 3 * kTick},
                          {parts[0], kStart + 3 * kTick}}));
  folder.write("x", pcap({{tcp(kServer, kClient, 18, stream.substr(18)), kStart + 4 * kTick},
                          {parts[1], kStart + 4 * kTick}}));
  CHECK(replay_inputs({.inputs = {folder.path()}}).ids == Ids{1, 2, 3});
}

TEST_CASE("a wild timestamp does not hold back its file") {
  std::vector<Packet> early = lookups(0, 50);
  early[0].time_ns += 86400 * kSecond;
  early[20].time_ns += 86400 * kSecond;
  const InputFolder folder;
  const Replayed merged = replay_inputs(
      {.inputs = {folder.write("a", pcap(lookups(50, 100))), folder.write("b", pcap(early))}});
  CHECK(merged.ids == ids(0, 100));
  CHECK(merged.seconds.back() == 0);
  CHECK(merged.codes() == Codes{"wild_timestamps"});
}

TEST_CASE("a stray file is skipped in a folder, and refused when named") {
  const InputFolder folder;
  const std::string notes = folder.write("README", "Captures of March.\n");
  const std::string empty = folder.write("just-rotated", "");
  CHECK_THROWS_WITH(replay_inputs({.inputs = {folder.path()}}), ContainsSubstring(notes));
  const std::string capture = folder.write("capture", pcap(lookups(0, 3)));
  const Replayed replayed = replay_inputs({.inputs = {folder.path()}});
  REQUIRE(replayed.codes() == Codes{"skipped_files"});
  CHECK_THAT(replayed.warnings[0].message, ContainsSubstring(notes));
  CHECK(replay_inputs({.inputs = {capture, empty}}).lookups == 3);
  CHECK_THROWS_WITH(replay_inputs({.inputs = {capture, notes}}), ContainsSubstring(notes));
  CHECK_THROWS_WITH(replay::expand_inputs({folder.path() + "/*.gz"}),
                    ContainsSubstring("no file matches"));
  CHECK_THROWS_WITH(replay::expand_inputs({folder.path() + "/absent"}),
                    ContainsSubstring("absent: No such file"));
}

TEST_CASE("the clock counts whole seconds and never runs back") {
  const Replayed replayed = replay_file(pcap({lookup(1, 90 * kTick), lookup(2, 110 * kTick),
                                              lookup(3, 95 * kTick), lookup(4, 290 * kTick)}));
  CHECK(replayed.seconds == Ids{0, 1, 1, 2});
  CHECK(replayed.start_ns == kStart + 90 * kTick);
  CHECK(replayed.span_seconds == 2);
}

TEST_CASE("--since, --until and --limit select a stretch") {
  const Data file = pcap(lookups(100, 5000));
  const replay::TimeBound absolute{kStart + 300 * kTick};
  const replay::TimeBound relative{kSecond * 4, true};
  const Replayed stretch = replay_file(file, {.since = absolute, .until = relative});
  CHECK(stretch.ids == ids(300, 500));
  CHECK(stretch.responses == 200);
  const Replayed limited = replay_file(file, {.since = relative, .limit = 1500});
  CHECK((limited.ids == ids(500, 2000)));
  CHECK(limited.responses == 1500);
  CHECK_THAT(replay_file(file, {.until = replay::TimeBound{kStart}}).why_empty,
             ContainsSubstring("--until"));
}

TEST_CASE("damage is a warning, or with --strict a failure") {
  Data cut = pcap(lookups(0, 3));
  cut.pop_back();
  const Replayed replayed = replay_file(cut);
  CHECK(replayed.ids == Ids{0, 1});
  CHECK(replayed.codes() == Codes{"damaged_input"});
  CHECK_THROWS_WITH(replay_file(cut, {.strict = true}),
                    ContainsSubstring("input: the file is cut short"));
}

TEST_CASE("an input that will mislead draws its own warning") {
  const auto with = [](const Packet& odd, int times, const PcapForm& form = {}) {
    std::vector<Packet> packets = lookups(0, 100);
    packets.insert(packets.end(), static_cast<size_t>(times),
                   {odd.bytes, std::max(odd.time_ns, packets.back().time_ns)});
    return replay_file(pcap(packets, form)).codes();
  };
  const Data large = udp(kServer, kClient, dns({.data_size = 200}));
  CHECK(with({}, 0).empty());
  CHECK(with({udp(kClient, kServer, dns({.flags = kQuery}))}, 105).empty());
  CHECK(with({udp(kClient, kServer, dns({.flags = kQuery}))}, 130) == Codes{"unanswered_queries"});
  CHECK(with({large}, 1, {.snap_length = 128}) == Codes{"cut_by_snap_length"});
  CHECK(with({udp({kServer.address, 5300}, kClient, dns())}, 50) == Codes{"dns_on_other_port"});
  CHECK(with({fragments(large, 64)[0]}, 5) == Codes{"incomplete_fragments"});
  CHECK(with({udp(kServer, kClient, "noise")}, 20) == Codes{"malformed_messages"});
  CHECK(with(lookup(1, 600 * kSecond), 1) == Codes{"time_gap"});

  const Data later = pcap(lookups(20000, 20100));
  CHECK(replay_file(later + pcap(lookups(0, 5))).codes() == Codes{"time_runs_backwards"});
  CHECK(replay_file(later, {.read = {.identity = "ams"}}).codes() == Codes{"option_ignored"});
  CHECK(replay_file(dnstap_frame({.time_ns = 0})).codes() == Codes{"missing_timestamps"});
  const Pcapng ng;
  CHECK(replay_file(ng.section() + ng.interface(1) +
                    ng.block(5, Data(12, '\0') + ng.option(5, ng.number(7, 8))))
            .codes() == Codes{"dropped_packets"});

  const Replayed mixed =
      replay_file(dnstap_frame({.identity = "ams"}) + dnstap_frame({.identity = "\x1B[2J"}));
  REQUIRE(mixed.codes() == Codes{"mixed_identities"});
  CHECK_THAT(mixed.warnings[0].message, ContainsSubstring("\\x1b[2J, ams"));
}

TEST_CASE("an input with nothing to replay says why") {
  const auto why = [](const Data& file) { return replay_file(file).why_empty; };
  CHECK_THAT(why(pcap({})), ContainsSubstring("no DNS messages"));
  CHECK_THAT(why(pcap({{udp(kClient, kServer, dns({.flags = kQuery}))}})),
             ContainsSubstring("no responses"));
  CHECK_THAT(why(pcap({{udp({kServer.address, 5300}, kClient, dns())}})),
             ContainsSubstring("--port 5300"));
  CHECK_THAT(why(pcap(lookups(0, 1), {.link_type = 189})), ContainsSubstring("USB_LINUX"));
  CHECK_THAT(why(pcap(lookups(0, 1), {.snap_length = 40})), ContainsSubstring("-s 0"));
  CHECK_THAT(why(dnstap_start() + dnstap_frame({.message = ""})), ContainsSubstring("`full`"));
}

// Far more than is read ahead of the consumer.
constexpr uint64_t kLongFileLookups = 200'000;

Data long_file() {
  const Data frame = dnstap_frame({.message = dns({.data_size = 50}), .client = std::nullopt});
  Data file;
  for (uint64_t i = 0; i < kLongFileLookups; ++i) file += frame;
  return file;
}

TEST_CASE("traffic can be stopped, or abandoned, at any point") {
  const InputFolder folder;
  std::atomic<bool> stop = false;
  const replay::TrafficOptions options{.inputs = {folder.write("long", long_file())},
                                       .stop = &stop};
  const auto give_up = [](replay::LookupBatch /*batch*/) { throw std::runtime_error("enough"); };
  CHECK_THROWS_WITH(replay::read_lookups(options, {}, give_up), "enough");

  uint64_t seen = 0;
  const replay::TrafficSummary summary =
      replay::read_lookups(options, {}, [&](replay::LookupBatch batch) {
        seen += batch.size();
        stop = true;
      });
  CHECK(summary.partial);
  CHECK(summary.lookups == seen);
  CHECK(seen < kLongFileLookups);
  CHECK(std::ranges::count(summary.warnings, "damaged_input", &Warning::code) == 0);
}

TEST_CASE("a file that shrinks while it is read is a failure") {
  const InputFolder folder;
  const std::string path = folder.write("shrinking", long_file());
  const auto shrink = [&](replay::LookupBatch batch) {
    std::filesystem::resize_file(path, 100);
    for (const replay::Lookup& lookup : batch) wire::to_text(lookup.event.message.qname());
  };
  CHECK_THROWS_WITH(replay::read_lookups({.inputs = {path}}, {}, shrink),
                    ContainsSubstring("shrinking: the file shrank"));
}

}  // namespace
}  // namespace dnscachesim::test
