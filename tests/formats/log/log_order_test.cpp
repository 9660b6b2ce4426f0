// Logs whose lines are not in time order, and longer than what is held back at first.
#include "support/catch.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

constexpr int kFirstSecond = 1'773'482'400;

std::string table_of(const std::vector<int>& seconds) {
  std::string text = "time,name,type\n";
  for (const int second : seconds)
    text += std::to_string(kFirstSecond + second) + ",n" + std::to_string(second) + ".example,A\n";
  return text;
}

// Checks that each event still has its own message.
std::vector<int> seconds_in(const LogReading& log) {
  std::vector<int> seconds;
  size_t strangers = 0;
  for (const formats::Event& event : log.batch.events) {
    seconds.push_back(static_cast<int>(event.time_ns / formats::kNanosPerSecond) - kFirstSecond);
    strangers +=
        as_text(event.message.qname().first_label()) != "n" + std::to_string(seconds.back());
  }
  CHECK(strangers == 0);
  return seconds;
}

std::vector<int> up_to(int count) {
  std::vector<int> seconds(count);
  for (int i = 0; i < count; ++i) seconds[i] = i;
  return seconds;
}

TEST_CASE("a newest-first table is turned round, and keeps its header") {
  const std::vector<int> seconds = up_to(20'000);
  const LogReading log = read_log(table_of({seconds.rbegin(), seconds.rend()}));
  CHECK(seconds_in(log) == seconds);
  CHECK(log.log.warnings.empty());
}

TEST_CASE("a newest-first log of several lines to a lookup is turned round") {
  std::vector<std::string> lines;
  for (const std::string second : {"1", "2", "3"}) {
    for (const std::string body : {"query[A] a.example from ::1", "forwarded a.example to ::1",
                                   "reply a.example is NXDOMAIN"})
      lines.push_back(std::string("Mar 14 10:00:0").append(second).append(" dnsmasq[7]: ") + body);
  }
  CHECK(read_log(prefixed("", {lines.rbegin(), lines.rend()})).lookups() ==
        std::vector<std::string>(3, "a.example. A NXDOMAIN (miss)"));
}

TEST_CASE("two hosts whose clocks differ do not make a log newest-first") {
  std::string text;
  for (const std::string start : {"5 one", "1 two", "6 one", "2 two"}) {
    text += prefixed("Mar 14 10:00:0" + start + " dnsmasq[7]: ",
                     {"query[A] a.example from ::1", "cached a.example is NXDOMAIN"});
  }
  CHECK(read_log(text).lookups() == std::vector<std::string>(4, "a.example. A NXDOMAIN (hit)"));
}

TEST_CASE("rows that are written late are put in their places") {
  std::vector<int> seconds = up_to(30'000);
  for (auto row = seconds.begin(); seconds.end() - row > 1500; row += 700)
    std::rotate(row, row + 1, row + 1500);
  CHECK(seconds_in(read_log(table_of(seconds))) == up_to(30'000));
}

TEST_CASE("rows that are too late are kept, and make room for the next such") {
  constexpr int kLateness = 12'000;
  std::vector<int> seconds = up_to(60'000);
  for (const auto row : {seconds.begin(), seconds.begin() + 40'000})
    std::rotate(row, row + 1, row + kLateness);
  const LogReading log = read_log(table_of(seconds));
  std::vector<int> read = seconds_in(log);
  CHECK(std::is_sorted(read.begin() + kLateness, read.end()));
  std::ranges::sort(read);
  CHECK(read == up_to(60'000));
  CHECK(log.log.warnings.at(0).code == "rows_out_of_order");
}

}  // namespace
}  // namespace dnscachesim::test
