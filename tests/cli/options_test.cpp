#include "cli/options/options.h"

#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "support/catch.h"

namespace dnscachesim::cli {
namespace {

using Words = std::vector<std::string>;

TEST_CASE("counts take decimal suffixes and grouped thousands") {
  CHECK(parse_count("0") == 0);
  CHECK(parse_count("500k") == 500'000);
  CHECK(parse_count("1.1K") == 1100);
  CHECK(parse_count(" 1.5 M ") == 1'500'000);
  CHECK(parse_count("250G") == 250'000'000'000);
  CHECK(parse_count("1,234,567") == 1'234'567);
  CHECK(parse_count("1_000") == 1000);
  CHECK(parse_count("1e6") == 1'000'000);
  CHECK(parse_count("18446744073709551615") == UINT64_MAX);
  for (const char* wrong : {"", "lots", "-1", "1.5", "1,5", "0,500", "1,0000", "1k1", "1KiB", "nan",
                            "inf", "0x10", "1e999", "18446744073709551616", "k", "."}) {
    CAPTURE(wrong);
    CHECK_THROWS_AS(parse_count(wrong), UsageError);
  }
}

TEST_CASE("bare byte suffixes are binary, and KB, MB and GB are decimal") {
  CHECK(parse_bytes("953") == 953);
  CHECK(parse_bytes("256KiB") == 256 << 10);
  CHECK(parse_bytes("4m") == 4 << 20);
  CHECK(parse_bytes("4M") == 4 << 20);
  CHECK(parse_bytes("512Mi") == 512 << 20);
  CHECK(parse_bytes("1Ti") == parse_bytes("1024Gi"));
  CHECK(parse_bytes("1.5GiB") == 3U << 29);
  CHECK(parse_bytes("1.5GB") == 1'500'000'000);
  CHECK(parse_bytes("768 gb") == 768'000'000'000);
  CHECK_THROWS_AS(parse_bytes("4 mibs"), UsageError);
  CHECK_THROWS_WITH(parse_bytes("99999999TiB"), ContainsSubstring("too large"));
}

TEST_CASE("durations are whole seconds") {
  CHECK(parse_duration("90") == 90);
  CHECK(parse_duration("5m") == 300);
  CHECK(parse_duration("1.5h") == 5400);
  CHECK(parse_duration("1h30m") == 5400);
  CHECK(parse_duration("1d") == 86400);
  for (const char* wrong : {"", "0.5s", "500ms", "1h30", "-5", "50000d"}) {
    CAPTURE(wrong);
    CHECK_THROWS_AS(parse_duration(wrong), UsageError);
  }
}

TEST_CASE("a share is a percentage or a fraction, and a limit must say that it is a percentage") {
  CHECK(parse_share("90%") == 0.9);
  CHECK(parse_share("0.9") == 0.9);
  CHECK_THROWS_AS(parse_share("90"), UsageError);
  CHECK_THROWS_AS(parse_share("101%"), UsageError);
  CHECK(parse_percent("150%") == 1.5);
  CHECK(parse_percent("0") == 0);
  CHECK_THROWS_AS(parse_percent("2"), UsageError);
}

TEST_CASE("a list has no empty items and no thousands separators") {
  CHECK(split_list("1k, 200 ,0") == Words{"1k", "200", "0"});
  CHECK_THROWS_AS(split_list("a,,b"), UsageError);
  CHECK_THROWS_WITH(split_list("100,000"), ContainsSubstring("write 1000 or 1k"));
}

struct Declared {
  explicit Declared(const Words& arguments) {
    options.repeated("INPUT", inputs, types::input_path(), "")->required();
    options.add("-c,--capacity", capacity, types::count(1), "");
    options.add("--memory", memory, types::bytes(), "")->excludes("--capacity");
    options.flag("--verify", verify, "");
    options.add("--port", port, types::count(), "")->needs("--verify");
    options.add("--filter", filter, types::text("BPF"), "");
    options.list("--policy", policies, types::choice({"lru", "arc"}), "");
    options.parse(arguments);
  }

  Options options;
  Words inputs;
  Words policies;
  std::string filter;
  std::optional<uint64_t> capacity;
  uint64_t memory = 7;
  uint16_t port = 53;
  bool verify = false;
};

TEST_CASE("arguments reach their targets in any order, and leave the other defaults") {
  const Declared parsed({"a", "--policy", "LRU,arc", "-", "--verify", "b,c", "-c", "2k",
                         "--policy=lru", "--filter", "[a,b]", "--", "--odd"});
  CHECK(parsed.inputs == Words{"a", "-", "b,c", "--odd"});
  CHECK(parsed.options.input_paths() == parsed.inputs);
  CHECK(parsed.policies == Words{"lru", "arc", "lru"});
  CHECK(parsed.filter == "[a,b]");
  CHECK(parsed.capacity == 2000);
  CHECK(parsed.memory == 7);
  CHECK(parsed.verify);
  CHECK(parsed.options.given("--capacity"));
  CHECK_FALSE(parsed.options.given("--memory"));
}

TEST_CASE("a file whose name is in brackets is one file") {
  CHECK(Declared({"[a,b]"}).inputs == Words{"[a,b]"});
  CHECK(Declared({"a", "[ab]*[01]"}).inputs == Words{"a", "[ab]*[01]"});
}

TEST_CASE("wrong usage names the option and the cause") {
  const std::pair<Words, std::string> cases[] = {
      {{}, "INPUT is required"},
      {{"a", "--capacity", "lots"}, "--capacity: 'lots' is not a count"},
      {{"a", "--capacity", "0"}, "--capacity: must be at least 1"},
      {{"a", "--capacity"}, "--capacity: 1 required N missing"},
      {{"a", "-c", "1", "-c", "2"}, "--capacity: given more than once"},
      {{"a", "-c", "1", "--memory", "2"}, "--capacity excludes --memory"},
      {{"a", "--port", "5353"}, "--port requires --verify"},
      {{"a", "--verify", "--port", "65536"}, "--port: must be at most 65535"},
      {{"a", "--policy", "lfu"}, "'lfu' is not one of lru, arc"},
      {{"a", "--capcity=5"}, "no option --capcity; did you mean --capacity?"},
      {{"a", "--verify=false"}, "--verify: takes no value"},
      {{"-5"}, "there is no option -5"},
      {{"--verfy"}, "did you mean --verify?"},
      {{"a", ""}, "INPUT: the file name is empty"},
      {{""}, "INPUT"},
  };
  for (const auto& [arguments, message] : cases) {
    CHECK_THROWS_AS(Declared(arguments), UsageError);
    CHECK_THROWS_WITH(Declared(arguments), ContainsSubstring(message));
  }
}

}  // namespace
}  // namespace dnscachesim::cli
