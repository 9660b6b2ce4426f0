// What a cache that serves real clients must refuse, correct and keep apart.
#include "cache/api/dnscachesim/response_cache.h"
#include "cache/layout/layout.h"
#include "support/catch.h"
#include "support/decoded.h"

namespace dnscachesim {
namespace {

using Lines = std::vector<std::string>;
using Options = decltype(test::MessageText::options);
using test::decode;
using test::encode;
using test::MessageText;

constexpr uint16_t kServFail = 2, kNxDomain = 3;
const std::string kSoaLine = "example.net. 300 IN SOA a.example.net. b.example.net. 1 2 3 4 30";

std::string signature(const std::string& owner_and_ttl, const std::string& type) {
  return owner_and_ttl + " IN RRSIG " + type +
         " 13 3 300 20300101000000 20200101000000 1 example.com. AAAA";
}

ResponseCache in_each_layout() {
  const cache::LayoutInfo layout = GENERATE(from_range(cache::layouts()));
  UNSCOPED_INFO(layout.name);
  return ResponseCache({.layout = std::string(layout.name)});
}

// Responses are told apart by a number, which is their address's last byte.
class Subnets {
 public:
  bool store(int number, int source, int scope, char network = 10) {
    return cache_.store(
        encode({.flags = "qr edns",
                .answer = {"www.example.com. 60 IN A 192.0.2." + std::to_string(number)},
                .options = option(source, scope, network)}),
        now);
  }
  bool store_failure(int source, int scope, char network = 10) {
    return cache_.store(
        encode({.flags = "qr edns", .rcode = kServFail, .options = option(source, scope, network)}),
        now);
  }

  /// `miss`, or the number or `failure`, and the scope. A source of -1 is no subnet.
  std::string ask(int source, char network = 10) {
    const Bytes bytes =
        cache_.answer(encode({.flags = "edns", .options = option(source, 0, network)}), now);
    if (bytes.empty()) return "miss";
    const test::Decoded response = decode(bytes);
    const std::string what = response.rcode == kServFail
                                 ? "failure"
                                 : std::to_string(response.records.at(0).data.back());
    if (source < 0) return what;
    const int scope = static_cast<uint8_t>(response.options.at(0).second.at(3));
    CHECK(response.options == option(source, scope, network));
    return what + "/" + std::to_string(scope);
  }

  char family = GENERATE(char{1}, char{2});
  uint32_t now = 0;

 private:
  Options option(int source, int scope, char network) const {
    if (source < 0) return {};
    std::string data{0, family, static_cast<char>(source), static_cast<char>(scope), network};
    data.resize(4 + static_cast<size_t>(source + 7) / 8);
    return {{8, data}};
  }

  ResponseCache cache_ = in_each_layout();
};

TEST_CASE("a response to a source prefix of 0 serves only such queries") {
  Subnets cache;
  const int scope = GENERATE(0, 24);
  REQUIRE(cache.store(1, 0, scope));
  CHECK(cache.ask(0) == "1/" + std::to_string(scope));
  CHECK(cache.ask(24) == "miss");
  CHECK(cache.ask(-1) == "miss");

  cache.store(2, 24, 0);
  cache.store(3, 0, 0);
  CHECK(cache.ask(0) == "3/0");
  CHECK(cache.ask(24) == "2/0");
  CHECK(cache.ask(-1) == "2");
  cache.family ^= 3;
  CHECK(cache.ask(0) == "2/0");
}

TEST_CASE("a response whose scope is longer than its source serves only that source") {
  Subnets cache;
  REQUIRE(cache.store(1, 16, 24));
  CHECK(cache.ask(16) == "1/24");
  for (const int source : {-1, 0, 8, 15, 17, 24, 32}) CHECK(cache.ask(source) == "miss");
  CHECK(cache.ask(16, 11) == "miss");

  SECTION("nor the other family") {
    cache.family ^= 3;
    CHECK(cache.ask(16) == "miss");
  }
  SECTION("beside one that covers the network") {
    cache.store(2, 24, 16);
    CHECK(cache.ask(16) == "1/24");
    CHECK(cache.ask(24) == "2/16");
  }
  SECTION("until the next response to that source") {
    cache.store(2, 16, 20);
    CHECK(cache.ask(16) == "2/20");
    cache.store(3, 16, 8);
    CHECK(cache.ask(16) == "3/8");
  }
  SECTION("even if the scope is longer than an address") {
    cache.store(2, 16, 255);
    CHECK(cache.ask(16) == (cache.family == 1 ? "2/32" : "2/128"));
  }
}

TEST_CASE("a response whose subnet is unclear is not stored") {
  const std::string good{0, 1, 8, 8, 10};
  const Options options =
      GENERATE_COPY(Options{{8, {0, 3, 8, 8, 10}}}, Options{{8, {0, 1, 24, 24, 10}}},
                    Options{{8, good}, {8, good}});
  CHECK_FALSE(ResponseCache().store(encode({.flags = "qr edns",
                                            .answer = {"www.example.com. 60 IN A 192.0.2.1"},
                                            .options = options}),
                                    0));
}

TEST_CASE("the records of an RRset and its signatures all get the least TTL") {
  ResponseCache cache = in_each_layout();
  REQUIRE(cache.store(
      encode(
          {.question = "www.example.com. IN ANY",
           .answer = {"www.example.com. 300 IN A 192.0.2.1", "www.example.com. 500 IN TXT a",
                      "WWW.example.com. 100 IN A 192.0.2.2", signature("www.example.com. 300", "A"),
                      signature("www.example.com. 400", "TXT")},
           .authority = {"example.com. 700 IN NS a.example.com.",
                         "example.com. 900 IN NS b.example.com."},
           .additional = {"a.example.com. 800 IN AAAA 2001:db8::1",
                          "b.example.com. 900 IN AAAA 2001:db8::2",
                          "a.example.com. 200 IN AAAA 2001:db8::3"}}),
      0));
  const auto query = encode({.question = "www.example.com. IN ANY", .flags = "edns do"});
  CHECK(decode(cache.answer(query, 10)).outline() ==
        Lines{"www.example.com. 90 A", "www.example.com. 390 TXT", "www.example.com. 90 A",
              "www.example.com. 90 RRSIG", "www.example.com. 390 RRSIG", "example.com. 690 NS",
              "example.com. 690 NS", "a.example.com. 190 AAAA", "b.example.com. 890 AAAA",
              "a.example.com. 190 AAAA"});
  CHECK(cache.answer(query, 100).empty());
}

TEST_CASE("a denial's signature lives as long as its SOA") {
  ResponseCache cache;
  cache.store(encode({.authority = {kSoaLine, signature("example.net. 300", "SOA")}}), 0);
  CHECK(decode(cache.answer(encode({.flags = "edns do"}), 0)).outline() ==
        Lines{"example.net. 30 SOA", "example.net. 30 RRSIG"});
}

TEST_CASE("a SERVFAIL replaces an answer only once that has expired") {
  const MessageText live = GENERATE(MessageText{.answer = {"www.example.com. 30 IN A 192.0.2.1"}},
                                    MessageText{.authority = {kSoaLine}},
                                    MessageText{.rcode = kNxDomain, .authority = {kSoaLine}});
  const auto query = encode({.flags = "rd"});
  const auto failure = encode({.rcode = kServFail});
  ResponseCache cache;
  cache.store(encode(live), 0);
  CHECK_FALSE(cache.store(failure, 29));
  CHECK(decode(cache.answer(query, 29)).rcode == live.rcode);
  CHECK(cache.store(failure, 30));
  CHECK(cache.store(failure, 34));
  CHECK(decode(cache.answer(query, 38)).rcode == kServFail);
  CHECK(cache.store(encode(live), 38));
  CHECK(decode(cache.answer(query, 38)).rcode == live.rcode);
}

TEST_CASE("a SERVFAIL hides no answer of another scope") {
  Subnets cache;
  CHECK(cache.store_failure(24, 24));
  CHECK(cache.ask(24) == "failure/24");
  cache.store(1, 24, 16);
  CHECK(cache.ask(24) == "1/16");

  cache.now = 10;
  for (const int scope : {0, 16, 24, 32}) CHECK_FALSE(cache.store_failure(24, scope));
  CHECK(cache.store_failure(24, 0, 11));
  CHECK(cache.ask(24) == "1/16");
  CHECK(cache.ask(24, 11) == "failure/0");
}

TEST_CASE("aliases are an answer only with their target's data or an SOA") {
  const std::string first = "www.example.com. 60 IN CNAME A.example.net.";
  const std::string second = "a.example.net. 60 IN CNAME b.example.net.";
  const std::string data = "b.example.net. 60 IN A 192.0.2.1";
  const std::string dname = "example.com. 60 IN DNAME Example.NET.";
  const std::string made = "www.example.com. 60 IN CNAME www.example.net.";
  const std::string moved = "www.example.net. 60 IN A 192.0.2.1";
  const auto [type, answer, is_complete] = GENERATE_COPY(table<std::string, Lines, bool>({
      {"A", {first}, false},
      {"A", {first, second}, false},
      {"A", {first, data}, false},
      {"A", {first, signature("www.example.com. 60", "CNAME")}, false},
      {"A", {first, second, "b.example.net. 60 CH TXT a"}, false},
      {"A", {data}, false},
      {"A", {first, second, data}, true},
      {"A", {data, second, first}, true},
      {"AAAA", {first, second, data}, false},
      {"AAAA", {first, "a.example.net. 60 IN AAAA 2001:db8::1"}, true},
      {"TXT", {first, "a.example.net. 60 CH TXT a"}, false},
      {"CNAME", {first}, true},
      {"CNAME", {second}, false},
      {"ANY", {first}, true},
      {"RRSIG", {first, signature("www.example.com. 60", "CNAME")}, true},
      {"A", {dname}, false},
      {"A", {dname, made}, false},
      {"A", {dname, made, moved}, true},
      {"A", {dname, moved}, true},
      {"A", {"www.example.com. 60 IN DNAME www.example.net.", moved}, false},
      {"ANY", {dname}, false},
      {"CNAME", {dname, made}, true},
      {"DNAME", {dname, made}, false},
      {"DNAME", {"www.example.com. 60 IN DNAME example.net."}, true},
  }));
  CAPTURE(type, answer);
  const std::string question = "www.example.com. IN " + type;
  const auto query = encode({.question = question, .flags = "edns do"});
  ResponseCache cache;
  CHECK(cache.store(encode({.question = question,
                            .answer = answer,
                            .authority = {"example.net. 60 IN NS b.example.net."},
                            .additional = {data}}),
                    0) == is_complete);
  CHECK(cache.answer(query, 0).empty() == !is_complete);

  // An SOA makes a denial of the rest, which lives for its MINIMUM.
  REQUIRE(
      cache.store(encode({.question = question, .answer = answer, .authority = {kSoaLine}}), 0));
  CHECK(decode(cache.answer(query, 29)).records.size() == answer.size() + 1);
  CHECK(cache.answer(query, 30).empty() == !is_complete);
}

TEST_CASE("aliases that never end are not stored, and replace nothing") {
  const Lines endless = GENERATE(Lines{"www.example.com. 60 IN CNAME a.example.net.",
                                       "a.example.net. 60 IN CNAME www.example.com."},
                                 Lines{"example.com. 60 IN DNAME longer.example.com."});
  ResponseCache cache;
  cache.store(encode({.answer = {"www.example.com. 60 IN A 192.0.2.1"}}), 0);
  CHECK_FALSE(cache.store(encode({.answer = endless, .authority = {kSoaLine}}), 0));
  CHECK(decode(cache.answer(encode({.flags = "rd"}), 0)).outline() ==
        Lines{"www.example.com. 60 A"});
}

// Its response has 44 bytes with EDNS, and 16 more for each address.
MessageText with_addresses(int count) {
  MessageText response{.flags = "qr edns"};
  for (int i = 0; i < count; ++i)
    response.answer.push_back("www.example.com. 60 IN A 192.0.2." + std::to_string(i));
  return response;
}

TEST_CASE("a cap on UDP responses holds whatever the query offers") {
  constexpr uint16_t kSize = 44 + 16 * 80;
  const auto [cap, offer, fits] = GENERATE_COPY(table<uint16_t, uint16_t, bool>({
      {0, 4096, true},
      {1232, 4096, false},
      {kSize - 1, 65535, false},
      {kSize, 65535, true},
      {4096, kSize - 1, false},
  }));
  ResponseCache cache({.max_udp_size = cap});
  cache.store(encode(with_addresses(80)), 0);
  const auto query = encode({.flags = "edns", .udp_size = offer});
  const test::Decoded response = decode(cache.answer(query, 0));
  CHECK(response.flags == (fits ? "qr ra edns" : "qr tc ra edns"));
  CHECK(response.records.size() == (fits ? 80 : 0));
  CHECK(cache.answer(query, 0, ResponseCache::Transport::kStream).size() == kSize);
}

TEST_CASE("a cap under 512 bytes is refused") {
  CHECK_THROWS_WITH(ResponseCache({.max_udp_size = 511}), ContainsSubstring("max_udp_size"));
}

TEST_CASE("an extended error that does not fit is dropped with TC, and the records stay") {
  MessageText stored = with_addresses(70);
  stored.options = {{15, std::string(2, '\0') + std::string(100, 'x')}};
  ResponseCache cache({.max_udp_size = 1232});
  cache.store(encode(stored), 0);
  const auto query = encode({.flags = "edns", .udp_size = 4096});
  const test::Decoded cut = decode(cache.answer(query, 0));
  CHECK(cut.flags == "qr tc ra edns");
  CHECK(cut.records.size() == 70);
  CHECK(cut.options.empty());
  const test::Decoded whole = decode(cache.answer(query, 0, ResponseCache::Transport::kStream));
  CHECK(whole.flags == "qr ra edns");
  CHECK(whole.options == stored.options);
}

}  // namespace
}  // namespace dnscachesim
