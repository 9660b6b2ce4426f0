// What a log states of a lookup's fate: local answers, failures, joined queries and truncation.
#include "support/catch.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

using formats::Detail;
using formats::Skip;
using Lines = std::vector<std::string>;

TEST_CASE("dnsmasq's local answers are no lookups, whatever their source is called") {
  const std::string source = GENERATE(as<std::string>(), "config", "DHCP", "/etc/pihole/hosts",
                                      "gravity blocked", "exactly denied (CNAME)", "Rate-limiting");
  const auto [query, answer] = GENERATE(table<std::string, std::string>({
      {"query[A] ad.example from ::1", "ad.example is 0.0.0.0"},
      {"query[A] My Ad.example from ::1", "My Ad.example is NXDOMAIN"},
      {"query[PTR] 9.2.0.192.in-addr.arpa from ::1", "192.0.2.9 is printer"},
  }));
  for (const std::string serial : {"", "UDP 7 ::1/4321 "}) {
    const LogReading log = read_dnsmasq({serial + query, serial + source + " " + answer});
    CHECK(log.batch.events.empty());
    CHECK(log.log.skipped[Skip::kLocalAnswer] == 1);
  }
}

TEST_CASE("another program's line among dnsmasq's makes nothing local") {
  const LogReading log =
      read_log(prefixed("Mar 14 10:00:01 host ", {"dnsmasq[7]: query[A] a.example from ::1",
                                                  "systemd[1]: The unit is masked",
                                                  "dnsmasq[7]: cached a.example is 192.0.2.1"}));
  CHECK(log.lookups() == Lines{"a.example. A NOERROR, a.example. 0 A (hit)"});
  CHECK(log.log.skipped[Skip::kUnrelatedLine] == 1);
}

TEST_CASE("dnsmasq's failures are read, though most name no query") {
  const auto [lines, result] = GENERATE(table<Lines, std::string>({
      {{"reply error is not implemented"}, "NOTIMP"},
      {{"reply error is SERVFAIL (EDE: no reachable authority)"}, "SERVFAIL"},
      {{"reply error is 9"}, "NOTAUTH"},
      {{"config error is REFUSED (EDE: network error)"}, "REFUSED"},
      {{"validation result is ABANDONED"}, "SERVFAIL"},
      {{"validation a.example is BOGUS", "reply a.example is <CNAME>", "reply b.example is ::1"},
       "SERVFAIL"},
  }));
  Lines all{"query[AAAA] a.example from ::1", "forwarded a.example to ::1"};
  all.insert(all.end(), lines.begin(), lines.end());
  CHECK(read_dnsmasq(all).lookups() == Lines{"a.example. AAAA " + result + " (miss)"});
}

TEST_CASE("a nameless error of dnsmasq's goes to the query that gets no other reply") {
  for (const std::string answered : {"a", "b"}) {
    const Lines lookups =
        read_dnsmasq({"query[A] a.example from ::1", "forwarded a.example to ::1",
                      "query[A] b.example from ::1", "forwarded b.example to ::1",
                      "reply error is SERVFAIL", "reply " + answered + ".example is NXDOMAIN"})
            .lookups();
    CHECK(lookups == (answered == "a"
                          ? Lines{"a.example. A NXDOMAIN (miss)", "b.example. A SERVFAIL (miss)"}
                          : Lines{"a.example. A SERVFAIL (miss)", "b.example. A NXDOMAIN (miss)"}));
  }
}

TEST_CASE("a query that dnsmasq never answered takes no later query's error") {
  CHECK(read_log(prefixed("Mar 14 10:00:0",
                          {"1 query[A] a.example from ::1", "1 forwarded a.example to ::1",
                           "3 query[A] b.example from ::1", "3 forwarded b.example to ::1",
                           "3 reply error is SERVFAIL"}))
            .lookups() == Lines{"a.example. A ? (miss)", "b.example. A SERVFAIL (miss)"});
}

TEST_CASE("two hosts' dnsmasq lines do not answer each other") {
  CHECK(read_log(prefixed("Mar 14 10:00:01 ", {"one dnsmasq[7]: query[A] a.example from ::1",
                                               "two dnsmasq[7]: query[A] b.example from ::1",
                                               "one dnsmasq[7]: cached a.example is NXDOMAIN"}))
            .lookups() == Lines{"a.example. A NXDOMAIN (hit)", "b.example. A ?"});
}

TEST_CASE("dnsmasq's truncated reply is one, and so is that of a query that joined it") {
  const LogReading log =
      read_dnsmasq({"query[TXT] a.example from ::1", "forwarded a.example to ::1",
                    "query[TXT] a.example from ::2", "reply is truncated"});
  REQUIRE(log.lookups() == Lines{"a.example. TXT NOERROR (miss)", "a.example. TXT NOERROR (miss)"});
  CHECK(log.batch.events[1].message.has_flag(wire::flag::kTruncated));
  CHECK(log.batch.events[3].message.has_flag(wire::flag::kTruncated));
}

TEST_CASE("Unbound's local actions take away the query and the reply that they are about") {
  const auto [action, is_local] = GENERATE(table<std::string, bool>({
      {"example. static", true},
      {"example. always_null", true},
      {"example. inform_redirect", true},
      {"rpz: applied [ads] *.example. rpz-nxdomain", true},
      {"example. always_transparent", false},
      {"example. inform", false},
      {"rpz: applied [ads] *.example. rpz-passthru", false},
      {"rpz: applied [ads] nsdname ns.example. rpz-nxdomain", false},
  }));
  Lines lines{"::1 ad.example. A IN", "::2 ad.example. A IN",
              action + " ::1@4321 ad.example. A IN"};
  for (int with_replies = 0; with_replies < 2; ++with_replies) {
    const LogReading log = read_log(prefixed("[1773482401] unbound[7:0] info: ", lines));
    CHECK(log.lookups().size() == (is_local ? 1 : 2));
    CHECK(log.batch.events.size() == (1 + with_replies) * log.lookups().size());
    CHECK(log.log.skipped[Skip::kLocalAnswer] == (is_local ? 1 : 0));
    for (const std::string client : {"::2", "::1"})
      lines.push_back(client + " ad.example. A IN NXDOMAIN 0.000000 1 40");
  }
}

TEST_CASE("a query that BIND denies or rewrites is no lookup") {
  const auto [notice, lookups] = GENERATE(table<std::string, size_t>({
      {"query (cache) 'a.example/A/IN' denied (allow-query-cache did not match)", 0},
      {"rpz QNAME NXDOMAIN rewrite a.example/A/IN via a.example.rpz", 0},
      {"rpz QNAME PASSTHRU rewrite a.example/A/IN via a.example.rpz", 1},
      {"disabled rpz QNAME NXDOMAIN rewrite a.example/A/IN via a.example.rpz", 1},
  }));
  CHECK(read_log(prefixed("14-Mar-2026 10:00:01.250 client @0x1f ::1#4321 (a.example): ",
                          {"query: a.example IN A + (::1)", notice}))
            .lookups()
            .size() == lookups);
}

TEST_CASE("an empty row of Zeek's is NODATA, unless its type is never logged or TCP follows") {
  const LogReading log = read_log(prefixed(
      "", {"#fields\tts\tproto\tquery\tqtype\trcode\tanswers\tTTLs",
           "1.0\tudp\ta.example\t28\t0\t-\t-", "2.0\tudp\ta.example\t257\t0\t-\t-",
           "3.0\tudp\ta.example\t65\t0\tb.example\t20", "4.0\tudp\ta.example\t16\t0\t-\t-",
           "4.1\ttcp\ta.example\t16\t0\tTXT 1 x\t60", "9.0\ttcp\ta.example\t28\t0\t-\t-"}));
  const auto response = [&](size_t row) { return log.batch.events.at(2 * row + 1); };
  CHECK(response(0).detail == Detail::kTtls);
  CHECK_FALSE(response(0).message.has_flag(wire::flag::kTruncated));
  CHECK(response(1).detail == Detail::kAliases);
  CHECK(response(2).detail == Detail::kAliases);
  CHECK(response(3).message.has_flag(wire::flag::kTruncated));
}

TEST_CASE("a table's words for a block, a hit and a miss are understood") {
  const LogReading log = read_log(
      "time,name,type,status\n1,a.example,A,Recursive\n2,a.example,A,CACHED\n3,ad.example,A,"
      "UpstreamBlocked\n4,ad.example,A,REJECT\n5,b.example,A,NXDOMAIN\n6,c.example,A,allowed\n");
  CHECK(log.lookups() == Lines{"a.example. A ? (miss)", "a.example. A ? (hit)",
                               "b.example. A NXDOMAIN", "c.example. A ?"});
  CHECK(log.log.skipped[Skip::kLocalAnswer] == 2);
}

}  // namespace
}  // namespace dnscachesim::test
