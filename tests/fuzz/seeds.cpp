// Usage: fuzz_seeds OUT TESTDATA
// Writes the inputs that each fuzzer starts from to a folder of its name under OUT.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/capture_files.h"

using namespace dnscachesim;
using namespace dnscachesim::test;
namespace fs = std::filesystem;

namespace {

Data contents_of(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void write_all(const fs::path& folder, const std::vector<Data>& seeds) {
  fs::create_directories(folder);
  for (size_t i = 0; i < seeds.size(); ++i)
    std::ofstream(folder / std::to_string(i), std::ios::binary) << seeds[i];
}

// One of a real resolver's messages for each combination of record counts.
std::vector<Data> messages(const fs::path& testdata) {
  std::map<Data, Data> by_counts;
  for (const char* name : {"unbound-mixed.dnstap.zst", "unbound-ecs.dnstap.zst"}) {
    const Data start = contents_of(testdata / name).substr(0, 60'000);
    for (const Data& message : read_capture(start).bytes())
      by_counts[name + message.substr(2, 10)] = message;
  }
  std::vector<Data> seeds{dns()};
  for (const auto& [counts, message] : by_counts) seeds.push_back(message);
  return seeds;
}

std::vector<Data> captures() {
  std::vector<Data> seeds;
  for (const Encapsulation& form : encapsulations(dns()))
    seeds.push_back(pcap({{form.frame}}, {.link_type = form.link_type}));
  for (const Data& whole : {udp(kServer, kClient, dns()), udp(kServer6, kClient6, dns())}) {
    const std::vector<Data> parts = fragments(whole, 24);
    seeds.push_back(pcap({{parts[2]}, {parts[0]}, {parts[1]}}, {.big_endian = true}));
  }
  const Data one = framed(dns());
  const auto size = static_cast<uint32_t>(one.size());
  const auto segment = [](uint32_t sequence, const Data& bytes) {
    return tcp(kServer, kClient, sequence, bytes);
  };
  seeds.push_back(pcap({{tcp(kServer, kClient, 0, "", kSyn)},
                        {segment(1 + size, one)},
                        {segment(11, one.substr(10))},
                        {segment(1, one + one + one)}}));
  seeds.push_back(pcap({{segment(5, one.substr(5) + one.substr(0, 9))},
                        {segment(500, one.substr(7) + one)},
                        {segment(900, one), kStart + 9 * kSecond}}));
  for (const Pcapng ng : {Pcapng{false}, Pcapng{true}}) {
    const Data packet = udp(kServer, kClient, dns());
    seeds.push_back(
        ng.section() + ng.interface(101, ng.option(9, "\x09") + ng.option(14, ng.number(1, 8))) +
        ng.packet(0, kStart, packet) + ng.block(3, ng.number(packet.size(), 4) + packet) +
        ng.block(5, Data(12, '\0') + ng.option(5, ng.number(1, 8))));
  }
  return seeds;
}

std::vector<Data> taps() {
  const Data query =
      dnstap_frame({.message = dns({.flags = kQuery}), .type = kClientQuery, .identity = "a"});
  return {
      dnstap_start() + query + dnstap_frame() + dnstap_stop(),
      dnstap_start() + query.substr(0, 20) + dnstap_start() + dnstap_frame({.client = kClient6}),
      dnstap_frame() + dnstap_frame({.time_ns = 0, .client = std::nullopt})};
}

// The first few lines of each query log.
std::vector<Data> logs(const fs::path& testdata) {
  std::vector<Data> seeds;
  if (!fs::exists(testdata / "logs")) return seeds;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(testdata / "logs")) {
    if (file.is_regular_file()) seeds.push_back(contents_of(file).substr(0, 2000));
  }
  return seeds;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const fs::path out = arguments[1];
  write_all(out / "message", messages(arguments[2]));
  write_all(out / "anonymizer", messages(arguments[2]));
  write_all(out / "capture", captures());
  write_all(out / "dnstap", taps());
  write_all(out / "log", logs(arguments[2]));
}
