// dnsdist's packet cache.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::dnsdist {
namespace {

constexpr SizeModel kResident{.fixed = 246, .name_byte = 2.17, .wire_byte = 0.99};
constexpr SizeModels kSizes{.setting = kResident, .resident = kResident};

constexpr uint64_t kShards = 20;

constexpr std::string_view kSizeName = "newPacketCache";
constexpr std::string_view kCleaningName = "setCacheCleaningDelay";
constexpr std::string_view kCleaningYamlName = "cache_settings.cleaning_delay";

Lines write_lua(const Phrases& phrases) {
  std::string arguments = "ENTRIES";  // for the reader to fill in, if the model has no size
  Phrases options;
  Phrases calls;
  for (const Phrase& phrase : phrases) {
    if (phrase.name == kSizeName) {
      arguments = phrase.value;
    } else {
      (phrase.name == kCleaningName ? calls : options).push_back(phrase);
    }
  }
  if (!options.empty())
    arguments += fmt::format(", {{{}}}", fmt::join(each_as("{}={}", options), ", "));
  Lines lines = each_as("{}({})", calls);
  lines.insert(lines.begin(), fmt::format(R"(getPool(""):setCache({}({})))", kSizeName, arguments));
  return lines;
}

Lines write_yaml(const Phrases& phrases) {
  Lines lines{"packet_caches:", R"(  - name: "cache")"};
  Lines rest{"pools:", R"(  - name: "")", R"(    packet_cache: "cache")"};
  for (const auto& [name, value] : phrases) {
    if (name == kCleaningYamlName) {
      std::ranges::copy(nested_at('.', {{name, value}}), std::back_inserter(rest));
    } else {
      lines.push_back(fmt::format("    {}: {}", name, value));
    }
  }
  lines.insert(lines.end(), rest.begin(), rest.end());
  return lines;
}

constexpr Dialect kLua{.write = write_lua, .is_one_statement = true, .comment = "--"};
constexpr Dialect kYaml{.write = write_yaml, .is_yaml = true, .is_one_statement = true};

// It has no cache unless it is given one.
constexpr Size kSize{[](const CacheSize& size) {
  return round_for_shards(std::max<uint64_t>(size.whole.entries, 1000), kShards);
}};

constexpr Effect kEntries{
    [](Model& model, const Values& to) { model.size = in_entries(to[0] / kShards * kShards); },
    [](const Model& model) { return limit_in(Unit::kEntries, model.size); }};

constexpr Effect kCleaning{[](Model& model, const Values& to) { model.sweep_interval = to[0]; },
                           [](const Model& model) {
                             return model.sweep_interval != 0 ? Values{model.sweep_interval}
                                                              : Values();
                           }};

std::vector<Setting> settings() {
  return {
      {kSizeName, "size", {Form::kCount}, kEntries, kSize},
      {"minTTL", "min_ttl", {Form::kSeconds}, kBothMinTtls},
      {"maxTTL", "max_ttl", {Form::kSeconds}, kTtl<&TtlLimits::max>},
      {"maxNegativeTTL", "max_negative_ttl", {Form::kSeconds}, kTtl<&TtlLimits::max_negative>},
      {"temporaryFailureTTL",
       "temporary_failure_ttl",
       {Form::kSeconds},
       kTtl<&TtlLimits::servfail>},
      {kCleaningName, kCleaningYamlName, {Form::kSeconds}, kCleaning},
  };
}

}  // namespace

std::vector<Profile> rows() {
  std::vector<Profile> rows{
      {.name = "dnsdist",
       .since = "1.0",
       .checked_version = "1.7.3",
       .checked = {.in_front_of = "unbound"},
       .counter = "cache-hits / (cache-hits + cache-misses)",
       .policy = "refuse",
       .model = {.renews_when_full = false,
                 .joins_fetches = false,
                 .key = {.dnssec_ok = true, .whole_packet = true, .ecs = {Ecs::kSource}},
                 .ttl = {.servfail = 60},
                 .min_ttl_rejects = true,
                 .sweep_interval = 60,
                 .main_pool = {"packets"},
                 .sizes = kSizes,
                 .retries = {.timeout = 2s, .deadline = 2s}},
       .idle_bytes = 41 * kMib,  // 2 MiB of it are names that its query buffers gather
       .dialect = kLua,
       .settings = settings(),
       .only_forwards = true}};
  Profile& yaml = add_later(rows, "2.0");
  yaml.dialect = kYaml;
  yaml.other_dialect = kLua;
  return rows;
}

}  // namespace dnscachesim::replay::profile::dnsdist
