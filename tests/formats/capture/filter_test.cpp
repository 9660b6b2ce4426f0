#include <fstream>
#include <sstream>

#include "formats/capture/live_filter.h"
#include "support/capture_files.h"
#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using formats::Skip;

// The last quoted word of the page's first tcpdump command.
std::string documented_filter(const std::string& page) {
  std::ostringstream text;
  text << std::ifstream(DNSCACHESIM_SOURCE_DIR "/docs/" + page).rdbuf();
  const std::string prose = text.str();
  const size_t end = prose.find("'\n", prose.find("\ntcpdump "));
  REQUIRE(end != std::string::npos);
  const size_t begin = prose.rfind('\'', end - 1) + 1;
  return prose.substr(begin, end - begin);
}

Data fragmented_answers() {
  std::vector<Packet> packets;
  const Data message = dns({.data_size = 3000});
  for (const Data& part : fragments(udp(kServer, kClient, message), 1232))
    packets.push_back({ethernet(0x0800, part)});
  for (const Data& part : fragments(udp(kServer6, kClient6, message), 1232))
    packets.push_back({ethernet(0x86DD, part)});
  return pcap(packets, {.link_type = 1});
}

Reading read_as_if_live(const Data& file, uint32_t link_type, formats::ReadOptions options = {}) {
  options.filter = formats::live_filter(options, link_type);
  return read_capture(file, options);
}

TEST_CASE("the documented filter keeps the fragmented answers that port 53 loses") {
  const std::string filter = documented_filter(GENERATE("capturing.md", "sizing.md"));
  CHECK(read_capture(fragmented_answers(), {.filter = "port 53"}).messages.empty());
  CHECK(read_capture(fragmented_answers(), {.filter = filter}).messages.size() == 2);
  const Data other = pcap({{udp({"192.0.2.9", 443}, kClient, dns())}});
  CHECK(read_capture(other, {.filter = filter}).log.skipped[Skip::kFiltered] == 1);
}

TEST_CASE("the live filter passes a query in every link type and tunnel, and fragments") {
  const Data query = dns({.flags = kQuery});
  for (const Encapsulation& form : encapsulations(query)) {
    INFO(form.name);
    const Data file = pcap({{form.frame}}, {.link_type = form.link_type});
    CHECK(read_as_if_live(file, form.link_type).bytes() == std::vector{query});
  }
  CHECK(read_as_if_live(fragmented_answers(), 1).messages.size() == 2);
}

TEST_CASE("the live filter leaves out other ports, except for what looks like a response") {
  for (const auto& [server, client] : {std::pair{kServer, kClient}, {kServer6, kClient6}}) {
    const Host other{server.address, 5300};
    const Data file = pcap({{udp(client, other, dns({.flags = kQuery}))},
                            {tcp(other, client, 1, framed(dns()))},
                            {udp(other, client, dns())}});
    const Reading reading = read_as_if_live(file, 101);
    CHECK(reading.log.skipped[Skip::kFiltered] == 2);
    CHECK(reading.log.dns_on_other_ports.contains(5300));
    CHECK(read_as_if_live(file, 101, {.ports = {53, 5300}}).messages.size() == 3);
    CHECK(read_as_if_live(file, 101, {.ports = {5300}, .filter = "tcp"}).messages.size() == 1);
  }
}

}  // namespace
}  // namespace dnscachesim::test
