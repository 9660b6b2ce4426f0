#include "replay/tools/convert/anonymizer.h"

#include <bit>
#include <set>

#include "cache/base/split_mix.h"
#include "support/catch.h"
#include "support/decoded.h"

namespace dnscachesim::test {
namespace {

const Bytes kSecret = as_bytes("a key of sixteen");

std::string masked(const std::string& text) {
  static replay::NameMask mask(replay::Cipher::from_secret(kSecret));
  wire::NameBuffer plain;
  wire::NameBuffer out;
  return wire::to_text(mask.apply(wire::name_from_text(text, plain).value(), out));
}

std::vector<uint8_t> anonymized(const std::vector<uint8_t>& bytes, Bytes secret = kSecret) {
  wire::Message message;
  REQUIRE(message.parse(bytes) == wire::ParseError::kNone);
  replay::Anonymizer anonymizer(secret);
  const Bytes result = anonymizer.apply(message).value().bytes();
  return {result.begin(), result.end()};
}

TEST_CASE("a name that lies across a label or a field is not rewritten") {
  using namespace std::string_literals;
  // The owner of the second record is a pointer. The first has a TTL that reads as a name.
  const auto is_rewritten = [](char target) {
    const std::string bytes = "\0\0\x81\x80\0\1\0\2\0\0\0\0"s + "\7x\5hosts\4test\0\0\1\0\1"s +
                              "\xC0\x0C\0\1\0\1\1a\xC0\x14\0\4addr\xC0"s + target +
                              "\0\1\0\1\0\0\0\1\0\4addr"s;
    wire::Message message;
    REQUIRE(message.parse(as_bytes(bytes)) == wire::ParseError::kNone);
    return replay::Anonymizer(kSecret).apply(message).has_value();
  };
  CHECK(is_rewritten(20));        // test.
  CHECK_FALSE(is_rewritten(14));  // hosts.test., from the middle of the first label
  CHECK_FALSE(is_rewritten(36));  // the TTL
}

TEST_CASE("a message is rewritten the same whatever came before it") {
  using namespace std::string_literals;
  // The owner of the second record is the question's name, or lies in the first one's TTL.
  const char owner = GENERATE(12, 33);
  replay::Anonymizer seasoned(kSecret);
  for (const std::string& ttl : {"\0\0\0\1"s, "\0\1\0\0"s, "\1a\xC0\x12"s, "\0\0\0\1"s}) {
    const std::string bytes = ttl.substr(0, 2) + "\x81\x80\0\1\0\2\0\0\0\0\5hosts\3net\0\0\1\0\1"s +
                              "\xC0\x0C\0\1\0\1"s + ttl + "\0\4addr\xC0"s + owner +
                              "\0\1\0\1\0\0\0\1\0\4addr"s;
    wire::Message message;
    REQUIRE(message.parse(as_bytes(bytes)) == wire::ParseError::kNone);
    const auto text_by = [&](replay::Anonymizer& anonymizer) {
      const std::optional<wire::Message> result = anonymizer.apply(message);
      return result ? std::string(as_text(result->bytes())) : "left out";
    };
    replay::Anonymizer fresh(kSecret);
    CHECK(text_by(seasoned) == text_by(fresh));
  }
}

TEST_CASE("recent messages are found until newer ones take their room") {
  replay::RecentMessages recent;
  const replay::Cipher cipher = replay::Cipher::from_secret(kSecret);
  const auto digest_of = [&](int number) {
    return cipher.digest(as_bytes(std::to_string(number)));
  };
  constexpr size_t kSize = 60'000;
  constexpr int kCount = 2500;
  for (int number = 0; number < kCount; ++number) {
    const std::vector<uint8_t> message(kSize, static_cast<uint8_t>(number));
    recent.add(digest_of(number), message);
    REQUIRE(same_bytes(recent.find(digest_of(number), kSize), message));
  }
  CHECK(recent.find(digest_of(1), kSize).empty());
  CHECK(recent.find(digest_of(kCount), kSize).empty());
  CHECK_FALSE(recent.find(digest_of(kCount / 2), kSize).empty());
}

TEST_CASE("short labels are permuted, and never become a public suffix") {
  for (const size_t length : {1, 2}) {
    std::set<std::string> results;
    const int count = length == 1 ? 26 : 26 * 26;
    int unchanged = 0;
    for (int i = 0; i < count; ++i) {
      const std::string label{static_cast<char>('a' + i % 26), static_cast<char>('a' + i / 26)};
      const std::string name = label.substr(0, length) + ".uk.";
      results.insert(masked(name));
      unchanged += masked(name) == name ? 1 : 0;
    }
    CHECK(results.size() == static_cast<size_t>(count));
    CHECK(unchanged < 10);
  }
  CHECK(masked("co.uk") == "co.uk.");
}

TEST_CASE("names keep their form, letter case and shared suffixes") {
  const std::string name = masked("wWw-1._tcp.Example.co.uk");
  CHECK_THAT(name,
             Catch::Matchers::Matches(R"([a-z][A-Z][a-z]-\d\._[a-z]{3}\.[A-Z][a-z]{6}\.co\.uk\.)"));
  CHECK(name.ends_with(masked("Example.co.uk")));
  CHECK_THAT(name, !ContainsSubstring("xample"));
  CHECK(masked("mail.one.com").substr(0, 4) != masked("mail.two.com").substr(0, 4));
}

TEST_CASE("only ICANN's own suffixes stay in the clear") {
  CHECK_THAT(masked("laptop"), !ContainsSubstring("laptop"));
  CHECK_THAT(masked("secret.ck"), !ContainsSubstring("secret"));  // under a wildcard rule
  CHECK_THAT(masked("someone.github.io"), !ContainsSubstring("github"));
  CHECK(masked("shop.co.za").ends_with(".co.za."));
}

TEST_CASE("two addresses share as many leading bits afterwards as before") {
  const replay::Cipher cipher = replay::Cipher::from_secret(kSecret);
  const auto permuted = [&](uint32_t address) {
    std::array<uint8_t, 4> bytes{};
    put_be32(bytes.data(), address);
    cipher.permute_address(bytes);
    return load_be32(bytes.data());
  };
  SplitMix random(1);
  for (int i = 0; i < 640; ++i) {
    const auto a = static_cast<uint32_t>(random.next());
    const uint32_t b = a ^ (static_cast<uint32_t>(random.next()) >> (i % 32));
    REQUIRE(std::countl_zero(permuted(a) ^ permuted(b)) == std::countl_zero(a ^ b));
    REQUIRE(permuted(a) != a);
  }
}

TEST_CASE("nothing private survives in any record or option, and every size does") {
  const std::string owner = "secret.example. 60 IN ";
  const std::vector<uint8_t> plain = encode(
      {.question = "secret.example. IN ANY",
       .flags = "qr rd ra edns",
       .answer = {owner + "A 198.51.100.7", owner + "TXT \"a secret\" \"secret too\"",
                  owner + "MX 10 secret.mail.example.", owner + "SRV 0 5 5060 secret.example.",
                  owner + R"(NAPTR 1 1 "u" "secret" "!secret!" secret.example.)",
                  owner + "CAA 0 issue \"secret.example\"", owner + "NSEC secret2.example. A MX",
                  owner + "HTTPS 1 secret.example. alpn=h2 ipv4hint=198.51.100.7 key99=secret",
                  owner +
                      "RRSIG A 13 2 60 20300101000000 20200101000000 1 secret.example. c2VjcmV0",
                  owner + "TYPE65280 \\# 6 736563726574"},
       .authority = {"example. 60 IN SOA secret.example. secret.example. 1 2 3 4 55"},
       .options = {{8, std::string("\0\1\x18\x18\xC6\x33\x64", 7)},
                   {15, std::string("\0\3secret", 8)},
                   {3, "secret"}}});
  const std::vector<uint8_t> hidden = anonymized(plain);
  CHECK(hidden.size() == plain.size());
  for (const std::string_view text : {"secret", "example", "\xC6\x33\x64"}) {
    CHECK(as_text(plain).find(text) != std::string_view::npos);
    CHECK(as_text(hidden).find(text) == std::string_view::npos);
  }

  const Decoded before = decode(plain);
  const Decoded after = decode(hidden);
  REQUIRE(after.records.size() == before.records.size());
  for (size_t i = 0; i < after.records.size(); ++i) {
    CHECK(after.records[i].ttl == before.records[i].ttl);
    CHECK(after.records[i].data.size() == before.records[i].data.size());
  }
  const std::string address = after.records[0].data;
  CHECK(after.records[0].owner == after.question);
  CHECK(after.options[0].second.substr(4) == address.substr(0, 3));
  CHECK_THAT(after.records[7].data, ContainsSubstring(address));
  CHECK(after.records.back().data.back() == 55);

  CHECK(anonymized(plain) == hidden);
  CHECK(anonymized(plain, as_bytes("another long key")) != hidden);
}

}  // namespace
}  // namespace dnscachesim::test
