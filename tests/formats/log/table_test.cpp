// Tables of lookups, and tshark's tables of packets.
#include "support/catch.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

using formats::Skip;
using Lines = std::vector<std::string>;

TEST_CASE("a table is read however a spreadsheet saved it") {
  const std::string text =
      GENERATE(as<std::string>(), "time,name,type,ttl\n1773482401,a.example,A,3600\n",
               "1773482401\ta.example.\ta\t3600\n",
               "Export of queries\n\nsep=;\nTTL (s);Query "
               "Type;QNAME;Timestamp;\n;;;\n3.600;1;a.example;14.03.2026 10:00:01;\n",
               "\"Date\", \"Time\", \"Note\", \"Domain\", \"Type\", \"TTL\"\n\"3/14/2026\", "
               "\"10:00:01 AM\", \"a, \"\"b\"\"\", \"a.example\", \"A\", \"3,600\"\n",
               "time_ms|name|type|ttl\n1773482401000|a.example|A|3.6E+03\ntime_ms|name|type|ttl\n");
  const LogReading log = read_log(text);
  CHECK(log.lookups() == Lines{"a.example. A NOERROR, a.example. 3600 A"});
  CHECK(log.first_time_ms() == 1'773'482'401'000);
  CHECK(log.log.damage.empty());
}

TEST_CASE("a table that is ambiguous or incomplete is refused, with the cause") {
  const auto refused = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_WITH(read_log(text), ContainsSubstring(cause));
  };
  refused("time,name,type\n01/02/2026 10:00,a.example,A\n",
          "input: line 2: the date \"01/02/2026\" is ambiguous");
  refused("time,name,type\n46095.41,a.example,A\n", "serial date");
  refused("time;name;type;ttl\n1;a.example;A;3.000\n", "the TTL \"3.000\" is ambiguous");
  refused("time,name,name,type\n", "two columns are named \"name\"");
  refused("name,type\na.example,A\n", "has no time column");
  refused("[\n {\n  \"query_name\": \"a.example.\"\n }\n]\n", "one object to a line");
}

TEST_CASE("columns are chosen by number or heading, with or without a header") {
  using Columns = std::map<std::string, std::string>;
  const auto [text, columns] = GENERATE(table<std::string, Columns>({
      {"x\tA\t1773482401\ta.example\n", {{"type", "2"}, {"time", "3"}, {"name", "4"}}},
      {"Art;Zeit;Wer\nA;1773482401;a.example\n", {{"type", "1"}, {"time", "2"}, {"name", "3"}}},
      {"Art;Zeit;Wer\nA;1773482401000;a.example\n",
       {{"type", "art"}, {"time_ms", "Zeit"}, {"name", "Wer"}}},
      {"time,name,domain,type\n1773482401,laptop,a.example,A\n", {{"name", "domain"}}},
      {"time,name,name,type\n1773482401,laptop,a.example,A\n", {{"name", "3"}}},
      {"2026-03-14 10:00:01 a.example A\n",
       {{"date", "1"}, {"time", "2"}, {"name", "3"}, {"type", "4"}}},
  }));
  CAPTURE(text);
  const LogReading log = read_log(text, {.columns = columns});
  CHECK(log.lookups() == Lines{"a.example. A ?"});
  CHECK(log.first_time_ms() == 1'773'482'401'000);
  CHECK(log.log.warnings.empty());
  CHECK(log.log.damage.empty());
}

TEST_CASE("codes may have decimals, and only the root's name may be empty") {
  const LogReading log = read_log("time,name,type,rcode\n1,a.example,28.0,3.0\n2,,NS,2\n3,,A,0\n");
  CHECK(log.lookups() == Lines{"a.example. AAAA NXDOMAIN", ". NS SERVFAIL"});
  CHECK(log.log.skipped[Skip::kMalformedLine] == 1);
}

TEST_CASE("columns that fit nothing are refused") {
  CHECK_THROWS_WITH(read_log("time,name,type\n1,a.example,A\n", {.columns = {{"name", "fqdn"}}}),
                    ContainsSubstring("has no column \"fqdn\""));
  CHECK_THROWS_WITH(
      read_log("1,a.example,A\n", {.columns = {{"time", "1"}, {"name", "3"}, {"type", "2"}}}),
      ContainsSubstring("where --columns says"));
}

TEST_CASE("a choice between columns draws a warning, unless they say the same") {
  CHECK_THAT(
      read_log("time,host,domain,type\n1,a.example,b.example,A\n").log.warnings.at(0).message,
      ContainsSubstring("\"domain\" is taken as the name, though \"host\" could be it"));
  CHECK(read_log("time,name,qtype,qtype_name\n1,a.example,1,A\n").log.warnings.empty());
}

TEST_CASE("a TTL with a comma is a list or a number, or draws a warning") {
  const auto [heading, cell, ttl, warnings] =
      GENERATE(table<std::string, std::string, std::string, size_t>({
          {"ttl", "300,300", "300", 0},
          {"ttl", "3600,60", "60", 0},
          {"ttl", "86,400", "86400", 0},
          {"ttl", "60,300", "60300", 1},
          {"ttls", "60,300", "60", 0},
      }));
  const LogReading log = read_log("time\tname\ttype\t" + heading + "\n1\ta.example\tA\t" + cell);
  CHECK(log.lookups() == Lines{"a.example. A NOERROR, a.example. " + ttl + " A"});
  CHECK(log.log.warnings.size() == warnings);
}

TEST_CASE("tshark's rows are packets, with tunnels, ports and denials") {
  const LogReading log = read_log(
      "frame.time\tip.src\tip.dst\tipv6.src\tipv6.dst\tudp.srcport\tudp.dstport\tdns.qry.name\t"
      "dns.qry.type\tdns.resp.ttl\tdns.soa.minimum_ttl\n" +
      prefixed("Mar 14, 2026 11:00:01.000000000 CET\t",
               {"\t\t::1\t::2\t4321\t53\t<Root>\t1", "\t\t::2\t::1\t53\t4321\t<Root>\t1\t900\t60",
                "10.0.0.1,192.0.2.53\t10.0.0.2,192.0.2.1\t\t\t9,53\t4789,7\ta.example\t1\t60,300",
                "\t\t::1\t::2\t5353\t5353\ta.local\t1"}));
  REQUIRE(log.lookups() == Lines{". A NOERROR, . 60 SOA", "a.example. A NOERROR, a.example. 60 A"});
  CHECK(log.first_time_ms() == 1'773'482'401'000);
  CHECK(log.batch.events[1].client.to_text() == "::1");
  CHECK(log.batch.events[2].server.to_text() == "192.0.2.53");
  CHECK(log.log.skipped[Skip::kOtherPort] == 1);
}

TEST_CASE("tshark's unquoted lists between commas are read only at the end of a row") {
  const std::string start = "frame.time_epoch,dns.qry.name,dns.qry.type,";
  CHECK(read_log(start + "dns.resp.ttl\n1,a.example,1,300,60\n").lookups() ==
        Lines{"a.example. A NOERROR, a.example. 60 A"});
  CHECK_THROWS_WITH(read_log(start + "dns.resp.ttl,dns.flags.rcode\n1,a.example,1,300,60,0\n"),
                    ContainsSubstring("-E quote=d"));
}

}  // namespace
}  // namespace dnscachesim::test
