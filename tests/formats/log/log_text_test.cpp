// What all the log formats share: lines, times and detection.
#include "cache/base/split_mix.h"
#include "formats/log/lines.h"
#include "support/catch.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

using formats::Skip;

constexpr int64_t kTimeMs = 1'773'482'401'000;  // 2026-03-14 10:00:01 UTC

std::string query_at(const std::string& prefix) {
  return prefix + " unbound[7:0] info: 192.0.2.1 a.example. A IN\n";
}

// From the earliest line to each, in seconds.
std::vector<double> offsets(const std::vector<std::string>& prefixes,
                            const formats::ReadOptions& options = {}) {
  std::string text;
  for (const std::string& prefix : prefixes) text += query_at(prefix);
  const LogReading log = read_log(text, options);
  std::vector<double> seconds;
  for (const formats::Event& event : log.batch.events) {
    seconds.push_back(static_cast<double>(event.time_ns - log.batch.events[0].time_ns) / 1e9);
  }
  return seconds;
}

TEST_CASE("times are read as programs and collectors spell them") {
  const std::string prefix = GENERATE(
      as<std::string>(), "[1773482401]", "1773482401000", "1773482401.000000 host",
      "Mar 14 10:00:01 host", "<30>Mar 14 10:00:01 192.0.2.53",
      "<30>1 2026-03-14T10:00:01Z host unbound 7 - -", "2026-03-14T15:30:01+05:30 host",
      "2026-03-14T05:00:01-0500", "2026-03-14 10:00:01,000", "2026/03/14 10:00:01",
      "Sat 2026-03-14 10:00:01 UTC host", "Sat Mar 14 10:00:01 2026", "14-Mar-2026 10:00:01.000",
      "[14/Mar/2026:11:00:01 +0100]", "March 14, 2026 10:00:01 AM",
      "I0314 10:00:01.000000       1 nanny.go:108]", "20260314 10:00:01", "Mar 14 10:00:01 pm",
      "2026-03-14 10:00:01 pm-dns1", "14-Mar-26 10:00:01", "Mar 14 10:00:01 2001:db8::10:20:30",
      "14/03/2026 10:00:01", "[pod/dns-1/dns] 2026-03-14T10:00:01.000000000Z",
      "Jan  1 00:00:00 host unbound[7]: [1773482401]", "\x1B[36mdns_1 |\x1B[0m [1773482401]");
  CAPTURE(prefix);
  CHECK(read_log(query_at(prefix)).first_time_ms() == kTimeMs);
}

TEST_CASE("fractions, and the journal's time since boot, are read") {
  CHECK(offsets({"[  12.500000]", "[  12.750000]", "[  13.750000]"}) ==
        std::vector<double>{0, 0.25, 1.25});
  CHECK(offsets({"[1773482401.5]", "[1773482401.625]", "[1773482401.7500000001]", "[1773482401.75]",
                 "[1773482402]"}) == std::vector<double>{0, 0.125, 0.25, 0.25, 0.5});
  CHECK(offsets({"1773482401000.5", "1773482401000.7"})[1] == Approx(0.0002));
}

TEST_CASE("a log with no year crosses New Year and 29 February") {
  CHECK(offsets({"Dec 31 23:59:59", "Jan  1 00:00:01", "Dec 31 23:59:58"}) ==
        std::vector<double>{0, 1, 3});
  CHECK(offsets({"Feb 28 23:59:59", "Feb 29 00:00:00", "Mar  1 00:00:00"}) ==
        std::vector<double>{0, 1, 86401});
}

TEST_CASE("one date that has a single reading settles the order for the rest") {
  CHECK(offsets({"3/31/2026 23:59:59", "4/1/2026 00:00:00"}) == std::vector<double>{0, 1});
  CHECK(offsets({"31/3/2026 23:59:59", "1/4/2026 00:00:00"}) == std::vector<double>{0, 1});
}

TEST_CASE("--date-order settles a date that has two readings") {
  CHECK(offsets({"1/2/2026 00:00:00", "2/2/2026 00:00:00"}, {.day_comes_first = true})[1] == 86400);
  CHECK(offsets({"1/2/2026 00:00:00", "2/2/2026 00:00:00"}, {.day_comes_first = false})[1] ==
        31 * 86400);
}

TEST_CASE("the afternoon is read in any spelling") {
  const std::string clock =
      GENERATE(as<std::string>(), "10:00:01 PM", "10:00:01pm", "10:00:01\u202FPM",
               "10:00:01\u00A0p.\u00A0m.", "10:00:01 P.M.", "下午 10:00:01", "오후 10:00:01");
  CAPTURE(clock);
  CHECK(read_log(query_at("2026-03-14 " + clock)).first_time_ms() == kTimeMs + 12 * 3'600'000);
  CHECK(read_log("2026-03-14 " + clock + ",a.example,A").first_time_ms() ==
        kTimeMs + 12 * 3'600'000);
}

TEST_CASE("local time crosses both changes of summer time, unless it has an offset") {
  const formats::ReadOptions berlin{.time_zone = formats::TimeZone::named("Europe/Berlin").value()};
  CHECK(read_log(query_at("Mar 14 11:00:01"), berlin).first_time_ms() == kTimeMs);
  CHECK(read_log(query_at("2026-03-14T10:00:01Z"), berlin).first_time_ms() == kTimeMs);
  CHECK(offsets({"2026-03-29 01:59:59", "2026-03-29 03:00:00"}, berlin)[1] == 1);
  CHECK(offsets({"2026-10-25 02:30:00", "2026-10-25 02:59:00", "2026-10-25 02:01:00",
                 "2026-10-25 03:00:00"},
                berlin) == std::vector<double>{0, 1740, 1860, 5400});
}

TEST_CASE("a zone's abbreviation that has several meanings draws a warning") {
  const LogReading log = read_log("2026-03-14 10:00:01 CST,a.example,A");
  CHECK(log.first_time_ms() == kTimeMs);
  CHECK(log.log.warnings.at(0).code == "unknown_time_zone");
}

TEST_CASE("a missing year is the collector's, and a missing date follows the clock") {
  for (const std::string collector : {"2020-01-01T00:00:05Z host x: ", "1577836805.5 "})
    CHECK(read_log(query_at(collector + "Dec 31 23:59:59")).first_time_ms() == 1'577'836'799'000);
  CHECK(offsets({"23:59:59:", "00:00:01:"})[1] == 2);
}

TEST_CASE("a line with no usable time is counted, and the first is named") {
  const LogReading log = read_log(query_at("") + query_at("2026-02-30 10:00:01"));
  CHECK(log.format == "Unbound log");
  CHECK(log.log.skipped[Skip::kNoTime] == 2);
  REQUIRE(log.log.damage.size() == 1);
  CHECK_THAT(log.log.damage[0], ContainsSubstring("input: line 1: there is no time"));
  CHECK_THAT(
      read_log("#fields\tts\tquery\tqtype\nXXXXXXXXXX.XXXXXX\ta.example\t1\n").log.damage.at(0),
      ContainsSubstring("the time is masked"));
}

TEST_CASE("a damaged line is reported, also before the first good one") {
  const LogReading log =
      read_log("[1773482401] unbound[7:0] info: ::1 a..example. A IN\n" + query_at("[1773482401]"));
  CHECK(log.lookups().size() == 1);
  CHECK(log.log.skipped[Skip::kMalformedLine] == 1);
  CHECK(log.log.skipped[Skip::kUnrelatedLine] == 0);
  CHECK_THAT(log.log.damage.at(0),
             ContainsSubstring("line 1: \"a..example.\" is not a valid domain name"));
}

TEST_CASE("a line past the limit is skipped, and reading goes on") {
  const size_t size = GENERATE(formats::log::kMaxLineSize + 1, 3 * formats::log::kMaxLineSize);
  const std::string line = query_at("[1773482401]");
  const LogReading log =
      read_log(line + std::string(size, 'x') + "\n" + line + std::string(size, 'x'));
  CHECK(log.lookups().size() == 2);
  CHECK(log.log.skipped[Skip::kOversized] == 2);
  CHECK(log.log.damage == std::vector<std::string>{"input: lines longer than 1 MiB are left out"});
}

TEST_CASE("lines that rsyslog folded count as often as they occurred") {
  const std::string message = "[7:0] info: 192.0.2.1 a.example. A IN";
  CHECK(read_log("Mar 14 10:00:01 host unbound: " + message +
                 "\nMar 14 10:00:02 host unbound: message repeated 3 times: [ " + message + "]\n")
            .lookups()
            .size() == 4);
}

TEST_CASE("lines that BSD's syslogd folded count too, at the time of its notice") {
  const std::string notice =
      GENERATE(as<std::string>(), "last message repeated 2 times",
               "syslogd: last message repeated 2 times", "--- last message repeated 2 times ---");
  const LogReading log = read_log(
      "Mar 14 10:00:01 host unbound: [7:0] info: ::1 a.example. A IN\nMar 14 10:00:05 host " +
      notice);
  REQUIRE(log.lookups().size() == 3);
  CHECK(log.batch.events[2].time_ns / 1'000'000 == kTimeMs + 4000);
}

TEST_CASE("a log that says that lines were lost draws a warning") {
  const std::string notice = GENERATE(
      as<std::string>(), "systemd-journald[3]: Suppressed 812 messages from unbound.service",
      "rsyslogd: imuxsock lost 45 messages from pid 7 due to rate-limiting",
      "dnsmasq[7]: overflow: 12 log entries lost");
  CHECK(read_log(query_at("Mar 14 10:00:01") + "Mar 14 10:00:01 host " + notice)
            .log.warnings.at(0)
            .code == "lost_lines");
}

TEST_CASE("the zero bytes that copytruncate leaves cost no line") {
  const std::string hole(GENERATE(5, 5000, 3 * formats::log::kMaxLineSize), '\0');
  const std::string line = query_at("[1773482401]");
  const LogReading log = read_log(hole + line + hole + line);
  CHECK(log.lookups().size() == 2);
  CHECK(log.log.damage.empty());
}

TEST_CASE("a program's log with no queries names the setting") {
  const auto [line, setting] = GENERATE(table<std::string, std::string>({
      {"Mar 14 10:00:01 host named[7]: running", "querylog yes"},
      {"[1773482401] unbound[7:0] info: start of service", "log-replies"},
      {"CoreDNS-1.11.1", "Corefile"},
      {"Mar 14 10:00:01 host pdns_recursor[7]: Listening", "quiet=no"},
  }));
  CHECK_THROWS_WITH(read_log(line), ContainsSubstring(setting));
}

TEST_CASE("a second program's queries in the same file draw a warning") {
  const LogReading log = read_log(query_at("Mar 14 10:00:01") +
                                  "Mar 14 10:00:01 dnsmasq[8]: query[A] a.example from ::1\n");
  CHECK(log.lookups().size() == 1);
  CHECK(log.log.warnings.at(0).code == "mixed_logs");
}

TEST_CASE("noise, prose and blanks are not logs") {
  std::string noise(4096, 0);
  SplitMix random(1);
  for (char& c : noise) c = static_cast<char>(random.next());
  for (const std::string& text :
       {noise, noise + "\n" + query_at("[1773482401]"), std::string(), std::string(9000, '\0'),
        std::string("\n \n"), std::string("Notes\nThe client 1 sent a query: none, at 10:00.\n")}) {
    CHECK(read_log(text).format.empty());
  }
}

}  // namespace
}  // namespace dnscachesim::test
