// What every layout must do: give back what it was given, and account for every byte.
#include <deque>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unordered_set>

#include "cache/layout/random_messages.h"
#include "cache/layout/shelf.h"
#include "replay/tools/workload/mix.h"
#include "replay/trace/traffic.h"
#include "support/catch.h"
#include "support/decoded.h"

namespace dnscachesim::cache {
namespace {

namespace fs = std::filesystem;

const fs::path kSource = DNSCACHESIM_SOURCE_DIR;

auto errors_of(const test::Decoded& message) {
  auto options = message.options;
  std::erase_if(options, [](const auto& option) {
    return option.first != wire::option::kExtendedError || option.second.size() < 2;
  });
  return options;
}

// Small caches, so that entries are replaced and evicted as well.
class RoundTrips {
 public:
  RoundTrips() {
    for (const LayoutInfo& layout : layouts_) shelves_.emplace_back(layout, Capacity{.limit = 300});
  }

  void check(Bytes response, const test::Decoded& wanted) {
    Query query = Query::from(parsed(response));
    query.has_edns = query.dnssec_ok = true;
    std::string last_checked;
    for (size_t i = 0; i < layouts_.size(); ++i) {
      shelves_[i].store(response);
      const Bytes written = shelves_[i].respond(query);
      if (as_text(written) == last_checked) continue;
      last_checked = as_text(written);
      const test::Decoded got = test::decode(written);
      if (got.unrotated() == wanted.unrotated() && got.rcode == wanted.rcode &&
          got.question == wanted.question && errors_of(got) == errors_of(wanted)) {
        continue;
      }
      INFO(layouts_[i].name << " answering " << wanted.question);
      CHECK(got.unrotated() == wanted.unrotated());
      FAIL("the response differs");
    }
  }

  void check_accounts() {
    const uint64_t payload = shelves_.front().cache().usage().payload_bytes;
    for (Shelf& shelf : shelves_) {
      const MemoryUsage usage = shelf.cache().usage();
      CHECK(usage.payload_bytes == payload);
      CHECK(usage.requested_bytes <= usage.allocated_bytes);
      CHECK(usage.breakdown.record_overhead < usage.allocated_bytes);
    }
  }

 private:
  std::vector<LayoutInfo> layouts_ = layouts_under_test();
  std::deque<Shelf> shelves_;
};

// Of either side, with their IDs cleared. None for a file that the readers refuse by name.
std::unordered_set<std::string> distinct_responses(const fs::path& file) try {
  std::unordered_set<std::string> responses;
  replay::TrafficOptions options{.inputs = {file}};
  options.observer = [&](std::span<const formats::Event> events) {
    for (const formats::Event& event : events) {
      if (!event.message.is_response() || !event.message.has_question()) continue;
      responses.insert(std::string(2, '\0').append(as_text(event.message.bytes().subspan(2))));
    }
  };
  replay::read_lookups(options, {}, [](replay::LookupBatch /*lookups*/) {});
  return responses;
} catch (const std::runtime_error& error) {
  if (std::string_view(error.what()).find(file.native()) == std::string_view::npos) throw;
  return {};
}

// Returns how many were checked. ldns is the judge, so what it cannot read is left out.
size_t check_captures_in(const fs::path& folder) {
  RoundTrips trips;
  size_t checked = 0;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    INFO(file.path());
    for (const std::string& response : distinct_responses(file.path())) {
      const std::optional<test::Decoded> wanted = test::try_decode(as_bytes(response));
      if (!wanted) continue;
      trips.check(as_bytes(response), *wanted);
      ++checked;
    }
  }
  trips.check_accounts();
  return checked;
}

MemoryUsage usage_with_mix(const LayoutInfo& layout, const replay::MixSettings& settings) {
  Shelf shelf(layout);
  replay::Mix mix(settings);
  for (uint64_t number = 0; number < 5000; ++number) shelf.store(mix.response({.number = number}));
  return shelf.cache().usage();
}

TEST_CASE("every layout writes back every response of the test captures", "[long]") {
  CHECK(check_captures_in(kSource / "testdata") > 10'000);
}

TEST_CASE("every layout writes back a few hundred odd messages") {
  RoundTrips trips;
  RandomMessages messages(2);
  for (int i = 0; i < 200; ++i) {
    const Bytes response = messages.next();
    trips.check(response, test::decode(response));
  }
  trips.check_accounts();
}

TEST_CASE("every layout writes back odd and huge messages", "[long]") {
  RoundTrips trips;
  RandomMessages messages(1);
  size_t longest_name = 0, largest = 0, empty_data = 0;
  for (int i = 0; i < 3000; ++i) {
    INFO("message " << i);
    const Bytes response = messages.next();
    const test::Decoded wanted = test::decode(response);
    trips.check(response, wanted);
    longest_name = std::max(longest_name, parsed(response).qname().size());
    largest = std::max(largest, response.size());
    for (const test::DecodedRecord& record : wanted.records) empty_data += record.data.empty();
  }
  trips.check_accounts();
  CHECK(longest_name == wire::kMaxNameSize);
  CHECK(largest > 65'000);
  CHECK(empty_data > 0);
}

TEST_CASE("data that does not fit its type is kept byte for byte") {
  const LayoutInfo layout = GENERATE(from_range(layouts_under_test()));
  using namespace wire::type;
  const uint16_t type = GENERATE(kA, kAaaa, kTxt, kDs, kDnskey, kNsec3);
  const std::string data = GENERATE("\1", "\1\2\3\4\xFF", "abcdefghijklmnopq");
  INFO(layout.name << " type " << type);
  constexpr uint16_t kChaos = 3;  // in class IN, such addresses are malformed
  wire::MessageBuilder builder;
  builder.begin(0, wire::flag::kResponse | wire::flag::kRecursionAvailable);
  builder.add_question({}, type, kChaos);
  builder.add({.type = type, .rclass = kChaos, .ttl = 60, .data = as_bytes(data)});
  Shelf shelf(layout);
  shelf.store(builder.bytes());
  CHECK(same_bytes(shelf.respond(Query::from(parsed(builder.bytes()))), builder.bytes()));
}

TEST_CASE("keys that differ in one field are different entries") {
  const LayoutInfo layout = GENERATE(from_range(layouts_under_test()));
  INFO(layout.name);
  const wire::Name name(as_bytes({"\1a\0", 3}));
  const std::vector<KeyFields> all{{name, 1},
                                   {{}, 1},
                                   {name, 257},
                                   {name, 1, 3},
                                   {name, 1, 1, false},
                                   {name, 1, 1, true, as_bytes("x")},
                                   {name, 1, 1, true, as_bytes("y")}};
  const std::unique_ptr<Layout> store = layout.make();
  for (const KeyFields& stored : all) {
    KeyBuffer buffer, scratch;
    alignas(8) std::array<uint8_t, 512> body{};
    const Key key = Key::encode(stored, buffer.data());
    store->stage(key, {}, 0);
    store->commit(body.data());
    CHECK(same_bytes(store->key(body.data(), scratch).bytes(), key.bytes()));
    for (const KeyFields& asked : all) {
      CHECK(store->holds(body.data(), Key::encode(asked, scratch.data())) == (&asked == &stored));
    }
    store->destroy(body.data());
  }
}

TEST_CASE("each step of the ladder is smaller, and its parts add up to the running total") {
  const replay::MixSettings settings =
      GENERATE(replay::MixSettings{},
               replay::MixSettings{.cname_share = 0.3, .negative_share = 0.2, .dnssec_share = 0.3});
  uint64_t before = UINT64_MAX;
  for (const LayoutInfo& layout : layouts()) {
    INFO(layout.name);
    const MemoryUsage usage = usage_with_mix(layout, settings);
    CHECK(usage.requested_bytes < std::exchange(before, usage.requested_bytes));
    CHECK(usage.breakdown.total() == usage.allocated_bytes);
    CHECK(usage.breakdown.rounding < usage.allocated_bytes / 8);
    CHECK((usage.breakdown.spare_capacity > 0) == (layout.name == "baseline"));
    CHECK(usage.resident_bytes >= usage.requested_bytes - usage.breakdown.spare_capacity);
    uint64_t by_type = usage.breakdown.index;
    for (const auto& [type, part] : usage.by_type) by_type += part.allocated_bytes;
    CHECK(by_type == usage.allocated_bytes);
  }
}

TEST_CASE("the accounts agree with ldns's count of the payload, and the allocators' of theirs") {
  const LayoutInfo layout = GENERATE(from_range(layouts_under_test()));
  INFO(layout.name);
  replay::Mix mix({.cname_share = 0.3, .negative_share = 0.2, .dnssec_share = 0.3});
  std::vector<std::vector<uint8_t>> responses;
  uint64_t payload = 0;
  for (uint64_t i = 0; i < 1000; ++i) {
    const Bytes response = mix.response({.number = i});
    responses.emplace_back(response.begin(), response.end());
    const test::Decoded decoded = test::decode(response);
    payload += decoded.question.size() + 1;
    for (const test::DecodedRecord& record : decoded.records) payload += record.data.size();
  }
  Shelf shelf(layout);
  for (const auto& response : responses) shelf.store(response);
  const MemoryUsage usage = shelf.cache().usage();
  CHECK(usage.payload_bytes == payload);

  // The arena's blocks by the classes in their first bytes, and all else by the allocator's word.
  uint64_t blocks = 0;
  shelf.cache().for_each(
      [&](Handle entry) { blocks += Arena::size_of(shelf.cache().header(entry).size_class); });
  const uint64_t heap = shelf.cache().layout().heap_usage().bytes_ever_allocated;
  const uint64_t accounted = usage.breakdown.total() - usage.breakdown.index;
  const bool has_outgrown_lists = usage.breakdown.spare_capacity > 0;  // which were freed
  CHECK((has_outgrown_lists ? accounted < blocks + heap : accounted == blocks + heap));
}

TEST_CASE("an entry of two addresses costs what the diagrams say") {
  // The block is 16 bytes of header and links and then the entry. The name has 17 bytes.
  const auto [name, requested, allocations] = GENERATE(table<std::string, uint64_t, uint64_t>({
      {"baseline", 16 + 232 + 17 + 4 * 168 + 2 * 17, 5},
      {"boxed-slices", 16 + 168 + 17 + 2 * 168 + 2 * 17, 5},
      {"merged-sections", 16 + 136 + 17 + 2 * 168 + 2 * 17, 5},
      {"elided-owners", 16 + 136 + 17 + 2 * 160, 3},
      {"boxed-variants", 16 + 136 + 17 + 2 * 40, 3},
      {"wire-records", 16 + 136 + 17 + 2 * (11 + 4), 3},
      {"packed", 14 + 17 + 1 + 1 + 2 * 4, 1},
      {"dense", 14 + 6 + 1 + 1 + 2 * 4, 1},
  }));
  INFO(name);
  Shelf shelf(layout_named(name));
  shelf.store(test::encode(
      {.answer = {"www.example.com. 60 IN A 192.0.2.1", "www.example.com. 60 IN A 192.0.2.2"}}));
  const MemoryUsage usage = shelf.cache().usage();
  CHECK(usage.payload_bytes == 17 + 2 * 4);
  CHECK(usage.requested_bytes - usage.breakdown.index == requested);
  CHECK(usage.allocations == allocations);
  CHECK(usage.bytes_ever_allocated == usage.allocated_bytes - usage.breakdown.index);
}

TEST_CASE("replaced, evicted and refused entries give their memory back") {
  const LayoutInfo layout = GENERATE(from_range(layouts_under_test()));
  INFO(layout.name);
  const uint64_t limit = GENERATE(100, 50'000);
  Shelf shelf(layout, {Capacity::Unit::kBytes, limit});
  replay::Mix mix({.cname_share = 0.3, .negative_share = 0.2, .dnssec_share = 0.5});
  for (uint64_t i = 0; i < 20'000; ++i) shelf.store(mix.response({.number = i / 2}));
  const MemoryUsage usage = shelf.cache().usage();
  CHECK(usage.allocated_bytes <= limit);
  CHECK(usage.resident_bytes < 3'000'000);  // of 5 to 30 MB that passed through
}

TEST_CASE("the manual shows the worked example as it is compiled") {
  const auto text_of = [](const fs::path& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  };
  const std::string example = text_of(kSource / "tests/cache/layout/whole_message.cpp");
  const std::string shown = example.substr(example.find("class WholeMessage"));
  CHECK(text_of(kSource / "docs/layouts.md").find(shown.substr(0, shown.find("\n};"))) !=
        std::string::npos);
}

}  // namespace
}  // namespace dnscachesim::cache
