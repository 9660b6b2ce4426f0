// Lines of JSON give the same values whether their steps are known or new.
#include "formats/log/json_line.h"

#include "support/catch.h"

namespace dnscachesim::test {
namespace {

using formats::log::JsonLine;

constexpr auto kPaths = std::to_array<std::string_view>({"a", "b.c", "list", "list[]", "list[].d"});

JsonLine make_reader() {
  return JsonLine([](std::string_view path) { return formats::log::find_in(kPaths, path); });
}

std::string members_of(JsonLine& json, std::string_view line) {
  constexpr std::array kMarks{"'", "#", "true", "false", "null", "[", "{"};
  if (!json.parse(line)) return "invalid";
  std::string text;
  for (const auto& [key, value] : json.members()) {
    text.append(kPaths[key.field]).append("=").append(kMarks[static_cast<size_t>(value.type)]);
    text.append(value.content).append(" ");
  }
  return text;
}

std::string members_of(std::string_view line) {
  JsonLine json = make_reader();
  return members_of(json, line);
}

TEST_CASE("JSON values are named by their paths, however the line is spelled") {
  const auto [line, members] = GENERATE(table<std::string, std::string>({
      {R"({"a":"x","b":{"c":1.5},"e":{"a":2}})", "a='x b.c=#1.5 "},
      {R"(prefix { "b.c" : -1e3 , "\u0061" : null },)", "b.c=#-1e3 a=null "},
      {R"({"a":"\"\u00e9é\\","a":""})", "a='\"éé\\ a=' "},
      {R"({"list":[1,"x",{"d":true},[2],{}],"a":false})",
       "list=[ list[]=#1 list[]='x list[]={ list[].d=true list[]=[ list[]={ a=false "},
      {R"({"e":[],"a key that is longer than two blocks of text":{},"list":[]})", "list=[ "},
      {"{}", ""},
  }));
  JsonLine json = make_reader();
  CHECK(members_of(json, line) == members);
  CHECK(members_of(json, line) == members);
}

TEST_CASE("a line one byte away from a known one is read as if none were known") {
  const std::string known =
      R"({"a":"x\ny","long and unwanted key":10.25,"b":{"c":0},"list":[{"d":"x"},{"d":true},7]})";
  JsonLine json = make_reader();
  for (size_t at = 0; at < known.size(); ++at) {
    for (const char* text : {"", "\"", "\\", "0", "-", ".", "e", ",", ":", "}", "]", " ", "\t",
                             "\xC3", "99999999999999999999"}) {
      for (const size_t replaced : {0, 1}) {
        const std::string line = std::string(known).replace(at, replaced, text);
        CAPTURE(line);
        json.parse(known);
        REQUIRE(members_of(json, line) == members_of(line));
      }
    }
    REQUIRE(members_of(json, known.substr(0, at)) == "invalid");
  }
}

TEST_CASE("JSON with more keys, or longer ones, than are learned is still read") {
  JsonLine json = make_reader();
  for (size_t i = 0; i < 5000; ++i) {
    const std::string number = std::to_string(i);
    const std::string key = std::string(i % 300, 'k') + number;
    REQUIRE(members_of(json, "{\"" + key + "\":{\"a\":0},\"a\":" + number + "}") ==
            "a=#" + number + " ");
  }
}

}  // namespace
}  // namespace dnscachesim::test
