#include "cache/api/dnscachesim/response_cache.h"

#include "cache/layout/layout.h"
#include "cache/policy/policy.h"
#include "replay/tools/workload/mix.h"
#include "support/catch.h"
#include "support/decoded.h"

namespace dnscachesim {
namespace {

using Lines = std::vector<std::string>;
using test::decode;
using test::encode;

const auto kQuery = encode({.flags = "rd"});
const auto kResponse = encode({.answer = {"www.example.com. 60 IN A 192.0.2.1"}});

// For 10.1.`third`.0/`source`, with a source of 17 to 24 bits.
std::string subnet(char third, char source, char scope) {
  return {0, 1, source, scope, 10, 1, third};
}

TEST_CASE("the library answers from a stored response until it expires") {
  ResponseCache cache;
  CHECK(cache.answer(kQuery, 1000).empty());
  CHECK(cache.store(kResponse, 1000));
  CHECK(decode(cache.answer(kQuery, 1059)).outline() == Lines{"www.example.com. 1 A"});
  CHECK(cache.answer(encode({.flags = "rd cd"}), 1059).empty());
  CHECK(cache.answer(kQuery, 1060).empty());
  CHECK(cache.answer(kQuery, 1000).empty());  // time does not run backwards
  CHECK(cache.store(kResponse, UINT32_MAX - 1));
  CHECK_FALSE(cache.answer(kQuery, UINT32_MAX - 1).empty());
  CHECK(cache.memory().entries == 1);
  CHECK(cache.memory().payload_bytes == 17 + 4);
}

TEST_CASE("the library keeps answers for the default model's lifetimes") {
  const std::string soa = "example.com. 90000 IN SOA a.example.com. b.example.com. 1 2 3 4 ";
  const auto [response, lifetime] = GENERATE_COPY(table<test::MessageText, uint32_t>({
      {{.answer = {"www.example.com. 999999 IN A 192.0.2.1"}}, 86400},
      {{.rcode = 3, .authority = {soa + "30"}}, 30},
      {{.authority = {soa + "90000"}}, 3600},
      {{.rcode = 2}, 5},
  }));
  ResponseCache cache;
  REQUIRE(cache.store(encode(response), 0));
  CHECK(decode(cache.answer(kQuery, lifetime - 1)).rcode == response.rcode);
  CHECK(cache.answer(kQuery, lifetime).empty());
}

TEST_CASE("the library turns away what may not be cached, and any cut message") {
  ResponseCache cache;
  const Lines answer{"www.example.com. 60 IN A 192.0.2.1"};
  CHECK_FALSE(cache.store(encode({.flags = "rd", .answer = answer}), 0));
  CHECK_FALSE(cache.store(encode({.flags = "qr tc", .answer = answer}), 0));
  CHECK_FALSE(cache.store(encode({.question = "www.example.com. IN AXFR", .answer = answer}), 0));
  CHECK_FALSE(cache.store(encode({.answer = {"www.example.com. 0 IN A 192.0.2.1"}}), 0));
  CHECK_FALSE(cache.store(encode({.rcode = 3}), 0));
  CHECK_FALSE(cache.store(encode({.rcode = 5}), 0));
  for (size_t size = 0; size < kResponse.size(); ++size) {
    CHECK_FALSE(cache.store(Bytes(kResponse).first(size), 0));
  }
  CHECK(cache.memory().entries == 0);

  cache.store(kResponse, 0);
  CHECK(cache.answer(kResponse, 0).empty());
  for (size_t size = 0; size < kQuery.size(); ++size) {
    CHECK(cache.answer(Bytes(kQuery).first(size), 0).empty());
  }
}

TEST_CASE("the library gives a client the answer for the longest prefix of its subnet") {
  ResponseCache cache;
  const auto store = [&](char last_octet, char third, char scope) {
    cache.store(encode({.flags = "qr edns",
                        .answer = {std::string("www.example.com. 60 IN A 192.0.2.") + last_octet},
                        .options = {{8, subnet(third, 24, scope)}}}),
                0);
  };
  const auto ask = [&](char third) {
    const Bytes response =
        cache.answer(encode({.flags = "edns", .options = {{8, subnet(third, 24, 0)}}}), 0);
    if (response.empty()) return std::pair(0, std::string());
    const test::Decoded decoded = decode(response);
    return std::pair(int{decoded.records.at(0).data.back()}, decoded.options.at(0).second);
  };
  store('1', 1, 24);
  store('2', 2, 20);
  CHECK(ask(1) == std::pair(1, subnet(1, 24, 24)));
  CHECK(ask(15) == std::pair(2, subnet(15, 24, 20)));
  CHECK(ask(16).first == 0);
  CHECK(cache.answer(kQuery, 0).empty());
  store('3', 3, 0);
  CHECK(ask(16) == std::pair(3, subnet(16, 24, 0)));
  CHECK(decode(cache.answer(kQuery, 0)).options.empty());
}

TEST_CASE("the library truncates for UDP alone") {
  ResponseCache cache;
  const std::string record = "www.example.com. 60 IN A 192.0.2.";
  test::MessageText response;
  for (int i = 0; i < 40; ++i) response.answer.push_back(record + std::to_string(i));
  cache.store(encode(response), 0);
  CHECK(decode(cache.answer(kQuery, 0)).flags == "qr tc rd ra");
  CHECK(decode(cache.answer(encode({.flags = "edns", .udp_size = 1}), 0)).flags == "qr tc ra edns");
  CHECK(decode(cache.answer(encode({.flags = "edns"}), 0)).records.size() == 40);
  CHECK(decode(cache.answer(kQuery, 0, ResponseCache::Transport::kStream)).records.size() == 40);
}

TEST_CASE("the library holds to its limit with every layout and policy") {
  replay::Mix mix({});
  const auto filled = [&](const ResponseCache::Options& options) {
    ResponseCache cache(options);
    for (uint64_t number = 0; number < 500; ++number) {
      cache.store(mix.response({.number = number}), 0);
    }
    return cache.memory();
  };
  for (const cache::PolicyInfo& policy : cache::policies()) {
    CHECK(filled({.max_entries = 100, .policy = std::string(policy.name)}).entries == 100);
  }
  for (const cache::LayoutInfo& layout : cache::layouts()) {
    const auto memory = filled({.max_bytes = 30'000, .layout = std::string(layout.name)});
    CHECK(memory.allocated_bytes <= 30'000);
    CHECK(memory.allocated_bytes > 27'000);
  }
  CHECK_THROWS_AS(filled({.max_entries = 1, .max_bytes = 1}), std::invalid_argument);
  CHECK_THROWS_WITH(filled({.policy = "best"}), ContainsSubstring("sieve"));
  CHECK_THROWS_WITH(filled({.layout = "tiny"}), ContainsSubstring("packed"));
}

}  // namespace
}  // namespace dnscachesim
