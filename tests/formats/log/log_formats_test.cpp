// What each format's lines turn into.
#include "support/catch.h"
#include "support/decoded.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

using formats::Detail;
using formats::Side;
using formats::Skip;
using Lines = std::vector<std::string>;

LogReading read_bind(const Lines& lines) {
  return read_log(prefixed("14-Mar-2026 10:00:01.250 client ", lines));
}

TEST_CASE("BIND's flags, views, keys and client subnets are read") {
  const LogReading log = read_bind({
      "@0x7f 192.0.2.1#4321/key k (a.example): view in: query: a.example IN A -SE(0)TDCV (::1) "
      "[ECS 198.51.100.77/24/0]",
      "192.0.2.1#4322: query: version.bind CH TXT + (192.0.2.53)",
      "@0x7f 192.0.2.1#4323 (b.example): query (cache) 'b.example/A/IN' denied",
      R"(@0x7f fe80::1%2#4324 (a\032\#b): query: a\032\#b IN TYPE65280 + (192.0.2.53))",
  });
  REQUIRE(log.batch.events.size() == 3);
  const formats::Event& first = log.batch.events[0];
  CHECK(decode(first.message.bytes()).flags == "cd edns do");
  CHECK(first.transport == formats::Transport::kStream);
  CHECK(first.client.to_text() == "192.0.2.1");
  CHECK(first.client_port == 4321);
  CHECK(first.server.to_text() == "::1");
  CHECK(first.message.client_subnet()->address == std::array<uint8_t, 16>{198, 51, 100});
  CHECK(log.batch.events[1].message.qclass() == 3);
  CHECK(as_text(log.batch.events[2].message.qname().first_label()) == "a #b");
  CHECK(log.log.skipped[Skip::kLocalAnswer] == 1);
}

TEST_CASE("a log with replies does not count its queries as well") {
  CHECK(read_bind({"192.0.2.1#1 (a.example): query: a.example IN A + (::1)",
                   "192.0.2.1#2 (b.example): query: b.example IN A + (::1)",
                   "192.0.2.1#2 (b.example): response: b.example IN A NXDOMAIN 0 1 0 + (::1)",
                   "192.0.2.1#1 (a.example): response: a.example IN A NOERROR 0 1 0 + (::1)"})
            .lookups() == Lines{"b.example. A NXDOMAIN", "a.example. A NOERROR"});
}

TEST_CASE("Unbound's tags, tails and FORMERR lines are read") {
  const LogReading log = read_log(prefixed(
      "Mar 14 10:00:01 host unbound: [7:0] ",
      {"info: resolving a.example. A IN", "query: 192.0.2.1 a.example. A IN",
       "reply: 192.0.2.1 a.example. A IN SERVFAIL 0.250000 0 40 on tcp 192.0.2.53 53",
       "reply: 192.0.2.1 - - - FORMERR - - -", "reply: ::1 . NS IN NOERROR 0.000000 1 239"}));
  CHECK(log.lookups() == Lines{"a.example. A SERVFAIL (miss)", ". NS NOERROR (hit)"});
  CHECK(log.batch.events[1].transport == formats::Transport::kStream);
  CHECK(log.log.skipped[Skip::kNoQuestion] == 1);
}

TEST_CASE("dnsmasq's replies find their queries without serial numbers") {
  CHECK(read_dnsmasq({"query[A] a.example from 192.0.2.1", "forwarded a.example to 192.0.2.53",
                      "query[AAAA] a.example from 192.0.2.1", "forwarded a.example to 192.0.2.53",
                      "query[type=65] b.example from 192.0.2.1", "forwarded b.example to ::1#5335",
                      "query[PTR] 9.2.0.192.in-addr.arpa from ::1",
                      "forwarded 9.2.0.192.in-addr.arpa to ::1", "reply a.example is <CNAME>",
                      "reply c.example is 192.0.2.3", "reply 192.0.2.9 is NXDOMAIN",
                      "reply a.example is <CNAME>", "reply c.example is NODATA-IPv6"})
            .lookups() == Lines{"a.example. A NOERROR, a.example. 0 CNAME, c.example. 0 A (miss)",
                                "a.example. AAAA NOERROR, a.example. 0 CNAME (miss)",
                                "b.example. HTTPS ? (miss)",
                                "9.2.0.192.in-addr.arpa. PTR NXDOMAIN (miss)"});
}

TEST_CASE("dnsmasq's hits are told from partial hits, stale hits and local answers") {
  CHECK(read_dnsmasq({"query[A] a.example from ::1", "cached a.example is <CNAME>",
                      "forwarded a.example to ::1", "dnssec-query[DS] a.example to ::1",
                      "reply a.example is no DS", "validation result is INSECURE",
                      "reply a.example is 192.0.2.1", "query[A] b.example from ::1",
                      "cached-stale b.example is 192.0.2.2", "forwarded b.example to ::1",
                      "reply b.example is NXDOMAIN", "query[A] ad.example from ::1",
                      "gravity blocked ad.example is 0.0.0.0", "query[A] c.example from ::1",
                      "forwarded c.example to ::1", "reply error is SERVFAIL"})
            .lookups() == Lines{"a.example. A NOERROR, a.example. 0 A (miss)",
                                "b.example. A NOERROR, b.example. 0 A (hit)",
                                "c.example. A SERVFAIL (miss)"});
}

TEST_CASE("dnsmasq's serial numbers settle which query a reply is for") {
  CHECK(read_dnsmasq(
            {"UDP 1 ::1/10 query[A] a.example from ::1", "UDP 1 ::1/10 forwarded a.example to ::1",
             "TCP 2 ::1/11 query[A] a.example from ::1", "TCP 2 ::1/11 forwarded a.example to ::1",
             "UDP 1 ::1/10 reply a.example is NXDOMAIN", "TCP 2 ::1/11 reply a.example is NODATA"})
            .lookups() == Lines{"a.example. A NXDOMAIN (miss)", "a.example. A NOERROR (miss)"});
}

TEST_CASE("CoreDNS is read bare, or inside a collector's JSON") {
  const std::string bare =
      R"(2026-03-14T10:00:01.25Z [INFO] [::1]:4321 - 7 "A IN a.example. udp 29 true 4096" NXDOMAIN qr,rd,ra,cd 68 0.1s)";
  const std::string docker =
      R"({"log":"[INFO] [::1]:4321 - 7 \"A IN a.example. udp 29 true 4096\" NXDOMAIN qr,rd,ra,cd 68 0.1s\n","stream":"stdout","time":"2026-03-14T10:00:01.25Z"})";
  for (const std::string& text : {bare, docker}) {
    const LogReading log = read_log(text);
    CHECK(log.lookups() == Lines{"a.example. A NXDOMAIN"});
    CHECK(log.first_time_ms() == 1'773'482'401'250);
    CHECK(decode(log.batch.events[0].message.bytes()).flags == "qr rd ra cd edns do");
  }
}

TEST_CASE("Zeek's columns are taken from its header, and its answers are given types") {
  const LogReading log = read_log(
      "#fields\tquery\tts\tid.resp_p\tqtype\trcode\tanswers\tTTLs\n"
      "a.example\t1.5\t53\t1\t0\tb.example,192.0.2.1\t60.000000,20.000000\n"
      "a\\x2cb.example\t2.5\t53\t15\t0\tmx.example\t30.000000\n"
      "(empty)\t3.5\t53\t65\t0\t<unknown type=65>\t40.000000\n"
      "a.local\t4.5\t5353\t1\t0\t-\t-\n"
      "unanswered.example\t5.5\t53\t1\t-\t-\t-\n");
  REQUIRE(log.lookups().size() == 3);
  CHECK(log.lookups()[0] == "a.example. A NOERROR, a.example. 60 CNAME, b.example. 20 A");
  CHECK(log.lookups()[1] == "a,b.example. MX NOERROR, a,b.example. 30 MX");
  CHECK(log.lookups()[2] == ". HTTPS NOERROR, . 40 HTTPS");
  CHECK(log.batch.events[1].detail == Detail::kTtls);
  CHECK(log.log.skipped[Skip::kOtherPort] == 1);
  CHECK(read_log("#fields\tts\tuid\tid.orig_h\n1.5\tC\t::1\n").format.empty());
}

TEST_CASE("DNS-collector's numbered keys, sides and identities are read") {
  const std::string text =
      R"({"dns.qname":"a.example","dns.qtype":"A","dns.rcode":"NOERROR","dns.resource-records.an.0.name":"a.example","dns.resource-records.an.0.rdatatype":"A","dns.resource-records.an.0.ttl":60,"dns.resource-records.an.0.rdata":"192.0.2.1",)"
      R"("edns.options.0.data":"198.51.100.0/24","dnstap.operation":"RESOLVER_RESPONSE","dnstap.identity":"one","dnstap.timestamp-rfc3339ns":"2026-03-14T10:00:01Z"})";
  const LogReading log = read_log(text);
  CHECK(log.lookups() == Lines{"a.example. A NOERROR, a.example. 60 A"});
  CHECK(log.batch.events[0].side == Side::kUpstream);
  CHECK(log.batch.events[0].message.client_subnet()->source_prefix == 24);
  CHECK(read_log(text, {.identity = "two"}).log.skipped[Skip::kOtherIdentity] == 1);
}

}  // namespace
}  // namespace dnscachesim::test
