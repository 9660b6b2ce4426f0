#include "cache/wire/name.h"

#include <vector>

#include "support/catch.h"

using namespace dnscachesim;
using namespace dnscachesim::wire;

TEST_CASE("names survive the trip through text") {
  const std::string text = GENERATE(".", "example.", "a\\.b.Example.", "\\000\\027\\255\\\\.x.");
  NameBuffer buffer;
  const auto name = name_from_text(text, buffer);
  REQUIRE(name);
  CHECK(to_text(*name) == text);
}

TEST_CASE("text that is no name is refused") {
  const std::string label(63, 'a');
  const std::string longest = label + "." + label + "." + label + "." + label.substr(2);
  NameBuffer buffer;
  CHECK(name_from_text(longest, buffer)->size() == kMaxNameSize);
  for (const std::string& text : std::vector<std::string>{
           "", "a..b", ".a", "a\\", "\\256", "\\12", label + "a", longest + "a", longest + ".a"}) {
    CAPTURE(text);
    CHECK_FALSE(name_from_text(text, buffer));
  }
}

TEST_CASE("folding lowers A to Z and nothing else, at every length") {
  for (size_t length = 1; length <= kMaxLabelSize; ++length) {
    for (int byte = 0; byte < 256; ++byte) {
      std::vector<uint8_t> bytes(length + 2, static_cast<uint8_t>(byte));
      std::vector<uint8_t> want(length + 2, byte >= 'A' && byte <= 'Z' ? byte + 32 : byte);
      bytes.front() = want.front() = length;
      bytes.back() = want.back() = 0;
      std::vector<uint8_t> got(bytes.size());
      fold_case(Name(bytes), got.data());
      if (got != want) FAIL("byte " << byte << " in a label of " << length);
    }
  }
  NameBuffer a;
  NameBuffer b;
  CHECK(equal_ignoring_case(*name_from_text("WWW.example", a), *name_from_text("www.EXAMPLE", b)));
  CHECK_FALSE(
      equal_ignoring_case(*name_from_text("[.example", a), *name_from_text("{.example", b)));
}
