#include "cache/key.h"

#include <set>

#include "cache/base/split_mix.h"
#include "support/catch.h"

using namespace dnscachesim;
using namespace dnscachesim::cache;

TEST_CASE("keys ignore letter case, keep every field, and are never prefixes of each other") {
  wire::NameBuffer upper;
  wire::NameBuffer lower;
  const wire::Name name = *wire::name_from_text("www.example", lower);
  const std::vector<KeyFields> all{{name, 1},
                                   {name, 28},
                                   {name, 257},
                                   {name, 1, 3},
                                   {name, 1, 1, false},
                                   {name, 1, 1, true, as_bytes("a")},
                                   {name, 1, 1, true, as_bytes("ab")},
                                   {name.parent(), 1}};
  KeyBuffer first;
  KeyBuffer second;
  CHECK(Key::encode({*wire::name_from_text("WWW.Example", upper), 1}, first.data()).hash() ==
        Key::encode(all[0], second.data()).hash());
  for (const KeyFields& fields : all) {
    const Key key = Key::encode(fields, first.data());
    CHECK(Key::at(first.data()).hash() == key.hash());
    CHECK(same_bytes(Key::encode(key.fields(), second.data()).bytes(), key.bytes()));
    for (const KeyFields& other : all) {
      CHECK(as_text(Key::encode(other, second.data()).bytes()).starts_with(as_text(key.bytes())) ==
            (&other == &fields));
    }
  }
}

TEST_CASE("names that collide in the hash with no secret still spread over a table") {
  // For 17 to 32 bytes, the middle 8 of these make XXH3 multiply the last 8 by zero.
  const std::string start = "\x1dnnnnnnnnnnnnnnn\xde\xd4\x6d\xe9\x83\x90\x97\xdb";
  std::set<uint32_t> stable_halves;
  std::array<int, 16> by_place{};
  for (int number = 100'000; number < 101'600; ++number) {
    const std::string name = start + std::to_string(number) + '\0';
    KeyBuffer bytes;
    const KeyHash hash =
        Key::encode({wire::Name(as_bytes(name)), wire::type::kA}, bytes.data()).hash();
    stable_halves.insert(stable_half(hash));
    ++by_place[scale_to(secret_half(hash), by_place.size())];
  }
  CHECK(stable_halves.size() == 1);
  CHECK(std::ranges::max(by_place) < 200);
}
