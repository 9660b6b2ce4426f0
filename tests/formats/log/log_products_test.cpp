// The logs of AdGuard Home, Pi-hole, PowerDNS Recursor, Suricata, Infoblox and Windows.
#include "support/catch.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

using formats::Side;
using formats::Skip;
using Lines = std::vector<std::string>;

TEST_CASE("AdGuard Home's filtered rows are lookups only if they used the cache") {
  // a.example A: 60 s of 192.0.2.1; 10 s of 0.0.0.0; and an alias to b.example, with 60 s there.
  const std::string real = "AAGBgAABAAEAAAAAAWEHZXhhbXBsZQAAAQABwAwAAQABAAAAPAAEwAACAQ==";
  const std::string made_up = "AAGBgAABAAEAAAAAAWEHZXhhbXBsZQAAAQABwAwAAQABAAAACgAEAAAAAA==";
  const std::string rewritten =
      "AAGBgAABAAIAAAAAAWEHZXhhbXBsZQAAAQABwAwABQABAAAACgAEAWLADsAnAAEAAQAAADwABMAAAgE=";
  const std::string asked = R"("Upstream":"192.0.2.53:53",)";
  const LogReading log = read_log(prefixed(
      R"({"T":"2026-03-14T11:00:01.25+01:00","QH":"a.example","QT":"A","QC":"IN","IP":"::1",)",
      {asked + R"("Answer":")" + real + R"(","Result":{"Reason":1},"Elapsed":21000000})",
       asked + R"("Answer":")" + real + R"(","Cached":true})",
       R"("Answer":")" + made_up + R"(","Result":{"IsFiltered":true,"Reason":3}})",
       R"("Answer":")" + made_up + R"(","Result":{}})",
       asked + R"("Answer":")" + made_up + R"(","OrigAnswer":")" + real +
           R"(","Result":{"IsFiltered":true,"Reason":3}})",
       asked + R"("Answer":")" + rewritten + R"(","Result":{"Reason":9,"CanonName":"b.example"}})",
       asked + R"("Answer":"not base64"})"}));
  CHECK(log.lookups() == Lines{"a.example. A NOERROR, a.example. 60 A (miss)",
                               "a.example. A NOERROR, a.example. 60 A (hit)",
                               "a.example. A NOERROR, a.example. 60 A (miss)",
                               "b.example. A NOERROR, b.example. 60 A (miss)"});
  CHECK(log.first_time_ms() == 1'773'482'401'250);
  CHECK(log.batch.events[0].wait_micros == 21'000);
  CHECK(log.log.skipped[Skip::kLocalAnswer] == 2);
  CHECK(log.log.skipped[Skip::kMalformedLine] == 1);
}

TEST_CASE("older releases of AdGuard Home leave the root's name empty") {
  CHECK(read_log(R"({"T":"2026-03-14T10:00:01Z","QH":"","QT":"NS","Upstream":"x"})").lookups() ==
        Lines{". NS ? (miss)"});
}

TEST_CASE("Pi-hole's types, statuses and replies are read from an export with no header") {
  const LogReading log = read_log(prefixed(
      "1|1773482401.5|",
      {"2|2|a.example|::1|::2||1|0.02|0", "16|17|a.example|::1|||6|0|0",
       "144|14|a.example|::1|||2|0|0", "1|2|bad.example|::1|::2||4|0.1|3",
       "1|0|a.example|::1|||0||0", "1|1|ad.example|::1|||4|0|0", "1|9|ad.example|::1|||3|0|0",
       "1|3|hidden|0.0.0.0|||4|0|0", "1|99|a.example|::1|||0||0"}));
  CHECK(log.format == "Pi-hole export");
  CHECK(log.lookups() == Lines{"a.example. AAAA NOERROR (miss)",
                               "a.example. HTTPS NOERROR, a.example. 0 HTTPS (hit)",
                               "a.example. SSHFP NXDOMAIN (miss)", "bad.example. A SERVFAIL (miss)",
                               "a.example. A ?"});
  CHECK(log.batch.events[0].wait_micros == 20'000);
  CHECK(log.log.skipped[Skip::kLocalAnswer] == 2);
  CHECK(log.log.skipped[Skip::kHiddenName] == 1);
  CHECK(log.log.skipped[Skip::kMalformedLine] == 1);
}

TEST_CASE("Pi-hole's exports are told from plain tables") {
  const std::string header = "timestamp,type,status,domain,client\n";
  CHECK(read_log(header + "1773482401,AAAA,NOERROR,a.example,::1\n").format == "table");
  CHECK(read_log("\"datetime(timestamp, 'unixepoch')\",type,status,domain\n2026-03-14 "
                 "10:00:01,2,2,a.example")
            .lookups() == Lines{"a.example. AAAA ? (miss)"});
  CHECK(read_log(header + "1,2,0,a.example,::1\n", {.columns = {{"type", "2"}}}).lookups() ==
        Lines{"a.example. NS ?"});
  CHECK(read_log("timestamp,type,domain\n1,2,a.example\n").log.warnings.at(0).code ==
        "ambiguous_column");
  CHECK_THROWS_WITH(read_log(header + "1773482401,1,2,17,3\n"), ContainsSubstring("query_storage"));
}

TEST_CASE("each form of PowerDNS Recursor's structured log gives the same") {
  const std::string text = GENERATE(
      as<std::string>(),
      R"x(msg="Answer" ts="1773482401.25" note="a \"b\"" qname="a\\032b.example" qtype="A" rcode="-1" answers="0" outqueries="0" throttled="2" totms="13.5" remote="[::1]:4321 (proxied by [::2]:1)")x",
      R"json({"msg":"Answer","ts":"1773482401.25","qname":"a\\032b.example","qtype":"A","rcode":"-1","answers":"0","outqueries":"1","totms":"13.5","remote":"[::1]:4321"})json",
      R"json({"MESSAGE":"Answer","__REALTIME_TIMESTAMP":"1","TIMESTAMP":"1773482401.25","QNAME":"a\\032b.example","QTYPE":"A","RCODE":"2","OUTQUERIES":"1","TOTMS":"13.5","REMOTE":"[::1]:4321"})json");
  const LogReading log = read_log(text);
  CHECK(log.lookups() == Lines{"a\\032b.example. A SERVFAIL (miss)"});
  CHECK(log.first_time_ms() == 1'773'482'401'250);
  CHECK(log.batch.events[0].client.to_text() == "::1");
  CHECK(log.batch.events[0].wait_micros == 13'500);
}

TEST_CASE("PowerDNS Recursor's classic log is paired by task, and lacks the packet cache's names") {
  const LogReading log = read_log(prefixed(
      "Mar 14 10:00:01 host pdns_recursor[7]: ",
      {"1 [7/1] question for 'a.example|A' from 192.0.2.1:4321",
       "2 [7/1] TCP question for 'b.example|A' from 192.0.2.2",
       "1 question answered from packet cache tag=0 from 192.0.2.1:4322",
       "2 [7/1] answer to question 'b.example|A': 0 answers, took 0 packets, 0 throttled, rcode=3",
       "1 [7/2] answer to question 'a.example|A': 1 answers, took 2 packets, rcode=0, dnssec=x"}));
  REQUIRE(log.lookups() ==
          Lines{"b.example. A NXDOMAIN (hit)", "a.example. A NOERROR, a.example. 0 A (miss)"});
  CHECK(log.batch.events[0].client.to_text() == "192.0.2.2");
  CHECK(log.batch.events[1].client.to_text() == "192.0.2.1");
  CHECK(log.log.skipped[Skip::kHiddenName] == 1);
  CHECK(log.log.warnings.at(0).code == "log_omits_hits");
}

TEST_CASE("each version of Suricata's log gives the same") {
  const std::string out = R"("src_ip":"::1","src_port":4321,"dest_ip":"::2","dest_port":53,"dns":)";
  const std::string back =
      R"("src_ip":"::2","src_port":53,"dest_ip":"::1","dest_port":4321,"dns":)";
  const std::string question = R"("rrname":"a.example","rrtype":"A")";
  const std::string alias = R"("rrname":"a.example","rrtype":"CNAME","ttl":60,"rdata":"b.example")";
  const std::string soa = R"("rrname":"example","rrtype":"SOA","ttl":30)";
  const std::string reply = R"("id":7,"rcode":"NXDOMAIN",)";
  const std::string lists = R"(,"answers":[{)" + alias + R"(}],"authorities":[{)" + soa + "}]}}";
  const std::string query = out + R"({"type":"query","id":7,)" + question + "}}";
  for (const Lines& lines : std::vector<Lines>{
           {query, back + R"({"type":"answer",)" + reply + alias + "}}",
            back + R"({"type":"answer",)" + reply + soa + "}}"},
           {query, out + R"({"version":2,"type":"answer",)" + reply + question + lists},
           {out + R"({"version":3,"type":"request",)" + reply + R"("queries":[{)" + question +
                "}]}}",
            back + R"({"version":3,"type":"response",)" + reply + R"("queries":[{)" + question +
                "}]" + lists}}) {
    const std::string start = R"({"timestamp":"2026-03-14T10:00:01.100000+0000","event_type":)";
    const LogReading log =
        read_log(prefixed(start + R"("alert",)", lines) + prefixed(start + R"("dns",)", lines));
    REQUIRE(log.lookups() == Lines{"a.example. A NXDOMAIN, a.example. 60 CNAME, example. 30 SOA"});
    CHECK(log.batch.events[1].client.to_text() == "::1");
    CHECK(log.batch.events[1].message.count(wire::Section::kAuthority) == 1);
  }
}

TEST_CASE("Infoblox's responses are the lookups, but not those from its own zones or policies") {
  const std::string at = "14-Mar-2026 10:00:01.250 client 192.0.2.1#4321 ";
  const LogReading log = read_log(prefixed(
      "<30>Mar 14 09:00:00 ns1 named[7]: ",
      {at + "(a.example): query: a.example IN TXT + (192.0.2.53)",
       at +
           R"(TCP: view 1: query: a.example IN TXT response: NOERROR +ED a.example 60 IN TXT "x; y";)",
       at + "(own.example): query: own.example IN A + (192.0.2.53)",
       at + "UDP: query: own.example IN A response: NOERROR +A own.example. 60 IN A 192.0.2.9;",
       at + "(ad.example): query: ad.example IN A + (192.0.2.53)",
       R"(CEF:0|Infoblox|NIOS|9|RPZ-QNAME|NXDOMAIN|7|app=DNS src=192.0.2.1 qtype=A msg="rpz QNAME NXDOMAIN rewrite ad.example [A] via x")",
       at + "UDP: query: ad.example IN A response: NXDOMAIN +"}));
  CHECK(log.format == "Infoblox log");
  CHECK(log.lookups() == Lines{"a.example. TXT NOERROR, a.example. 60 TXT"});
  CHECK(log.first_time_ms() == 1'773'482'401'250);
  REQUIRE(log.batch.events.size() == 2);
  CHECK(log.batch.events[1].message.dnssec_ok());
  CHECK(log.log.skipped[Skip::kLocalAnswer] == 2);
}

TEST_CASE("Infoblox's queries are left out if they have only syslog's time") {
  const std::string query =
      "Mar 14 08:00:01 ns1 named[7]: client ::1#1 (a.example): query: a.example IN A + (::1)";
  const std::string response =
      "Mar 14 08:00:01 ns1 named[7]: 14-Mar-2026 10:00:01.250 client ::1#1 UDP: query: a.example "
      "IN A response: NXDOMAIN +";
  const LogReading log = read_log(prefixed("", {query, response, query, response}));
  CHECK(log.lookups() == Lines(2, "a.example. A NXDOMAIN"));
  CHECK(log.batch.events.size() == 2);
  CHECK(log.log.warnings.empty());
}

TEST_CASE("Windows's packets have sides, swapped flags and perhaps a dump") {
  const std::string at = "14.03.2026 10:00:01 0A1C PACKET  000000001D0A0000 UDP ";
  const LogReading log = read_log(
      prefixed("", {"DNS Server log file creation at 14.03.2026 10:00:00",
                    at + "Rcv 192.0.2.1  00a1   Q [0001   D   NOERROR] A      (3)a.b(7)example(0)",
                    at + "Snd 192.0.2.53 9999   Q [0000       NOERROR] A      (3)a.b(7)example(0)",
                    at + "Snd 192.0.2.1  00a1 R Q [8381   DR NXDOMAIN] A      (3)a.b(7)example(0)",
                    "UDP response info at 000000001D0A0000",
                    "    QUESTION SECTION:",
                    "    Name      \"(3)a.b(7)example(0)\"",
                    "    ANSWER SECTION:",
                    "      empty",
                    "    AUTHORITY SECTION:",
                    "    Name      \"[C010](7)example(0)\"",
                    "      TYPE   SOA  (6)",
                    "      TTL    900",
                    "      DATA   ",
                    "\t\tMinimumTTL   = 60",
                    "    ADDITIONAL SECTION:",
                    "    Name      \"(0)\"",
                    "      TYPE   OPT  (41)",
                    "      TTL    32768",
                    at + "Rcv 192.0.2.1  00a2   Q [0001   D   NOERROR] ALL    (3)own(0)",
                    at + "Snd 192.0.2.1  00a2 R Q [8085 A DR  NOERROR] ALL    (3)own(0)"}));
  CHECK(log.lookups() == Lines{"a\\.b.example. A NXDOMAIN, example. 60 SOA"});
  REQUIRE(log.batch.events.size() == 3);
  CHECK(log.batch.events[1].side == Side::kUpstream);
  CHECK(log.log.skipped[Skip::kLocalAnswer] == 1);
}

}  // namespace
}  // namespace dnscachesim::test
