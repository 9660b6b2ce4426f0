#include "replay/resolver/profiles/configuration.h"
#include "replay/studies/layouts/resolver_footprint.h"
#include "replay/studies/replay/replay.h"
#include "support/catch.h"

namespace dnscachesim::replay {
namespace {

const Profile& row(std::string_view resolver) {
  return *choose_profile(resolver).profile;
}

Lines lines_for(std::string_view resolver, const CacheSize& size) {
  return configuration_lines(
      row(resolver), with_settings(row(resolver).model, rounded_sizes(row(resolver), size)));
}

// These captures' resolvers did not minimise names, but for the later BIND and Knot Resolver.
ReplayOptions options_for(std::string_view resolver, const std::string& capture) {
  const Profile& profile = row(resolver);
  Model model = profile.model;
  if (model.recursion) model.recursion->minimises = capture.ends_with("-small.dnstap");
  return {.traffic = {.inputs = {DNSCACHESIM_SOURCE_DIR "/testdata/" + capture + ".zst"}},
          .model = model,
          .cache = {.policy = cache::policy_named(profile.policy).make}};
}

double points_from(const ReplayOptions& options, double real_percent) {
  return std::abs(100 * replay(options).outcome.stats.all.rate() - real_percent);
}

}  // namespace

// The real figures in this file are in testdata/README.md.
TEST_CASE("a profile is within half a point of its resolver's own counter") {
  struct Recorded {
    const char* resolver;
    const char* capture;
    uint64_t queries;
    uint64_t hits;
  };
  for (const Recorded& run : {Recorded{"unbound@1.17", "unbound-full.pcap", 16393, 9698},
                              {"unbound@1.17", "unbound-ecs.dnstap", 16000, 11942},
                              {"bind@9.18", "bind-small.dnstap", 2010, 1353},
                              {"pdns@4.8", "pdns-small.pcap", 2010, 1366},
                              {"knot@5.6", "knot-small.dnstap", 2010, 1307},
                              {"dnsdist@1.7", "dnsdist-small.pcap", 2010, 1103},
                              {"coredns@1.8", "coredns-small.dnstap", 2010, 1281}}) {
    CAPTURE(run.capture);
    const HitCount count = replay(options_for(run.resolver, run.capture)).outcome.stats.all;
    CHECK(count.lookups == run.queries);
    CHECK(std::abs(count.rate() - share_of(run.hits, run.queries)) <= 0.005);
  }
}

TEST_CASE("Unbound's capture foresees other resolvers and sizes within a point") {
  ReplayOptions bind = options_for("bind@9.18", "unbound-full.pcap");
  bind.model.prefetch = {};
  CHECK(points_from(bind, 63.37) <= 1);

  ReplayOptions dnsdist = options_for("dnsdist@1.7", "unbound-full.pcap");
  dnsdist.cache.capacity = {.limit = 800};
  CHECK(points_from(dnsdist, 27.57) <= 1);

  ReplayOptions unbound = options_for("unbound@1.17", "unbound-full.pcap");
  unbound.cache.capacity = {cache::Capacity::Unit::kWeight, 96 << 10};
  CHECK(points_from(unbound, 41.63) <= 1);
}

TEST_CASE("Unbound keeps a message for a chain's last name only") {
  ReplayOptions options = options_for("unbound@1.17", "unbound-full.pcap");
  options.model.recursion.reset();
  const Outcome outcome = replay(options).outcome;
  CHECK(std::abs(share_of(outcome.entries, 4899) - 1) <= 0.02);
}

TEST_CASE("dnsdist's minimum TTL turns answers away") {
  ReplayOptions options = options_for("dnsdist", "dnsdist-small.pcap");
  options.model.ttl.min = options.model.ttl.min_negative = 3601;  // above every TTL there
  options.model.ttl.servfail = 0;
  const Outcome outcome = replay(options).outcome;
  CHECK(outcome.entries == 0);
}

TEST_CASE("hits within the touch interval do not save an entry") {
  const auto hits_with = [](uint32_t touch_interval) {
    ReplayOptions options = options_for("bind", "bind-small.dnstap");
    options.model.touch_interval = touch_interval;
    options.cache.capacity = {.limit = 60};
    return replay(options).outcome.stats.all.hits;
  };
  CHECK(hits_with(600) < hits_with(1));
}

TEST_CASE("size models are within a tenth of real growth on the standard mix") {
  const std::map<std::string_view, double> measured{
      {"unbound", 761}, {"bind", 413}, {"pdns", 1373}, {"knot", 226}};
  const std::vector<ResolverFootprint> footprints = modelled_footprints(*standard_mix(5000, 1));
  CHECK(footprints.size() >= measured.size());
  for (const ResolverFootprint& footprint : footprints) {
    const std::string_view name = footprint.profile->name;
    CAPTURE(name);
    // What the two forwarders store depends on their backend, and they report no size.
    CHECK(footprint.reported.has_value() == measured.contains(name));
    if (measured.contains(name)) CHECK(std::abs(footprint.resident / measured.at(name) - 1) <= 0.1);
  }
}

TEST_CASE("a version picks its row, and only the recorded release counts as checked") {
  for (const char* checked : {"unbound@1.17", "unbound@1.17.1", "named@9.18"})
    CHECK(choose_profile(checked).is_checked_version());
  for (const char* other : {"unbound", "unbound@1", "unbound@1.17.0", "bind@9.18.1", "bind@9.20"})
    CHECK_FALSE(choose_profile(other).is_checked_version());
  CHECK(row("knot@6").dialect.is_yaml);
  CHECK(row("unbound@1.24").model.expiry == Expiry::kLastSecond);
  CHECK(row("unbound").model.expiry == Expiry::kWholeSeconds);
  CHECK_FALSE(row("coredns@1.10.0").model.key.dnssec_ok);
  CHECK(row("coredns@1.10.1").model.key.dnssec_ok);
  CHECK(row("big-pineapple").policy == "arc");
  CHECK_THROWS_AS(choose_profile("unbound@new"), std::invalid_argument);
  CHECK_THROWS_AS(choose_profile("djbdns"), std::invalid_argument);
}

TEST_CASE("later releases share out their size as their source does") {
  constexpr uint64_t kMib = 1 << 20;
  const auto bytes = [](const Room& room, uint64_t size) {
    return room.given({cache::Capacity::Unit::kWeight, size}).limit;
  };
  const Model& bind = row("bind@9.21.21").model;
  CHECK(bytes(bind.main_pool, 80 * kMib) == 60 * kMib);
  CHECK(bytes(bind.delegation_pool.value(), 80 * kMib) == 10 * kMib);
  CHECK(bytes(row("bind").model.main_pool, 80 * kMib) == 80 * kMib);
  const Room& knot = row("knot@6.0.17").model.main_pool;
  CHECK(bytes(knot, 128 * kMib) == 120 * kMib);
  CHECK(bytes(knot, 129 * kMib) == 113 * kMib);
  CHECK(lines_for("knot", {.whole = {.bytes = 127 * kMib + 1}}).back() == "  size-max: 140M");
  CHECK(bytes(row("knot@6.0.16").model.main_pool, 128 * kMib) == 128 * kMib);
}

TEST_CASE("configuration lines round up to what the resolver can be given") {
  const CacheSize size{.whole = {2001, 1'000'000},
                       .main = {2001},
                       .negative = {100},
                       .rrsets = {.bytes = 1'500'000},
                       .packets = CacheSize::Need{2001}};
  const auto lines = [&](std::string_view name) { return lines_for(name, size); };
  CHECK(lines("unbound") == Lines{"server:", "  msg-cache-size: 1m", "  rrset-cache-size: 1500k"});
  CHECK(lines("bind") == Lines{"max-cache-size 2m;"});
  CHECK(lines("pdns@4.8") == Lines{"max-cache-entries=2100", "max-packetcache-entries=10000"});
  CHECK(lines("pdns") ==
        Lines{"recordcache:", "  max_entries: 2100", "packetcache:", "  max_entries: 10000"});
  CHECK(lines("knot@5.7") == Lines{"cache.size = 10 * MB"});
  CHECK(lines("knot") == Lines{"cache:", "  size-max: 10M"});
  CHECK(lines("dnsdist@1.9") == Lines{R"(getPool(""):setCache(newPacketCache(2100)))"});
  CHECK(lines("dnsdist") == Lines{"packet_caches:", R"(  - name: "cache")", "    size: 2100",
                                  "pools:", R"(  - name: "")", R"(    packet_cache: "cache")"});
  CHECK(lines("coredns") == Lines{"cache {", "  success 2100", "  denial 1000", "}"});
  CHECK(lines_for("pdns@4.8", {.negative = {5120}}).front() == "max-cache-entries=41000");
  CHECK(lines_for("bind", {.whole = {.bytes = uint64_t{5} << 30}}) == Lines{"max-cache-size 5g;"});
}

TEST_CASE("rounded sizes hold what is needed, a tenth more at most, and never shrink") {
  for (const Profile& profile : profiles()) {
    Assignments before;
    for (uint64_t amount = 1; amount < uint64_t{1} << 40; amount += 1 + amount / 60) {
      const CacheSize::Need need{amount, amount};
      const Assignments sizes = rounded_sizes(profile, {need, need, {}, need, need});
      const Model model = with_settings(profile.model, sizes);
      CAPTURE(profile.name, profile.since, amount);
      if (!sizes.empty())
        REQUIRE(model.main_pool.own.value_or(model.size.value_or(cache::Capacity())).limit >=
                amount);
      for (const auto& [setting, values] : sizes) {
        REQUIRE(values >= before[setting]);
        const bool is_above_floors = amount > 10 << 20;
        if (is_above_floors && profile.name != "knot") REQUIRE(values[0] <= amount * 1.101);
      }
      before = sizes;
    }
  }
}

TEST_CASE("the lines to change leave out what stays, unless it is in the same statement") {
  const auto change = [](std::string_view resolver, uint64_t from, uint64_t to) {
    Model model = row(resolver).model;
    model.ttl.max = model.ttl.max_negative = 30;
    const auto sized = [&](uint64_t amount) {
      return with_sizes_left_open(
          model, rounded_sizes(row(resolver), {.whole = {amount, amount}, .main = {amount}}));
    };
    return lines_to_change(row(resolver), sized(from), sized(to));
  };
  CHECK(change("unbound", 4 << 20, 4 << 20).empty());
  CHECK(change("unbound", 4 << 20, 42'999'000) == Lines{"server:", "  msg-cache-size: 42m"});
  CHECK(change("coredns", 10'000, 42'500) ==
        Lines{"cache {", "  success 43000 30", "  denial 1000 30", "}",
              "# Keep any other names, zones and options that yours has."});
}

}  // namespace dnscachesim::replay
