// The searches and the fields of a line, beside the standard ways of reading them.
#include "formats/log/fields.h"

#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using namespace formats;
using namespace formats::log;

TEST_CASE("a search finds a byte at every place in text of every size") {
  for (size_t size = 1; size <= 150; ++size) {
    for (size_t at = 0; at < size; ++at) {
      std::string text(size, 'x');
      REQUIRE(size_before(text, is(',')) == size);
      REQUIRE(size_through_last(text, is(',')) == 0);
      text[at] = ',';
      REQUIRE(find_last(text, "x,") == text.rfind("x,"));
      text.back() = ',';
      REQUIRE(size_before(text, is(',')) == at);
      std::string found(size, 'x');
      for_each_match(text, is(','), [&](size_t offset) { found.at(offset) = ','; });
      REQUIRE(found == text);
    }
  }
}

TEST_CASE("IPv4 addresses are read as inet_pton reads them") {
  const std::vector<std::string> parts{"0",   "7",    "42", "199", "255",
                                       "256", "1000", "",   "1a",  "1.1"};
  for (size_t choice = 0; choice < 10'000; ++choice) {
    const std::string text = parts[choice % 10] + "." + parts[choice / 10 % 10] + "." +
                             parts[choice / 100 % 10] + "." + parts[choice / 1000];
    CAPTURE(text);
    REQUIRE(parse_address(text) == formats::Address::from_text(text));
  }
  CHECK_FALSE(parse_address("192.0.2"));
  CHECK_FALSE(parse_address(""));
}

TEST_CASE("names are read as the wire library reads them") {
  const std::string longest(63, 'a');
  const std::string three = longest + "." + longest + "." + longest + ".";
  for (const std::string& text : std::vector<std::string>{
           "", ".", "..", "a", "a.", ".a", "a..b", "a\\.b.c", "a\\.", longest, longest + "a",
           three + longest.substr(2), three + longest.substr(1)}) {
    CAPTURE(text);
    wire::NameBuffer ours;
    wire::NameBuffer theirs;
    CHECK(parse_name(text, ours) == wire::name_from_text(text, theirs));
  }
}

TEST_CASE("a TTL is whole seconds in any spelling") {
  for (const char* text : {"600", "600.", "600.000000", "600,0", "6e2", "0600"}) {
    CHECK(parse_whole(text) == 600);
  }
  CHECK(parse_whole("0") == 0);
  for (const char* text : {"", ".", "600.50", "-1", "4294967296"}) CHECK_FALSE(parse_whole(text));
}

}  // namespace
}  // namespace dnscachesim::test
