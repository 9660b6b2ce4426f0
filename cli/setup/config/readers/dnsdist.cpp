// dnsdist's Lua, and the YAML that it reads too from 2.0. A cache counts once a pool has it.
#include <algorithm>

#include "cli/setup/config/readers/readers.h"
#include "cli/setup/config/syntax/lua.h"
#include "cli/setup/config/syntax/yaml.h"

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kSize = "newPacketCache";

struct PacketCache {
  enum class Use : uint8_t { kNone, kOtherPool, kDefaultPool };

  std::string name;
  Place place;
  std::vector<Statement> statements;
  Use use = Use::kNone;
};

class PacketCaches {
 public:
  void add(PacketCache cache) { caches_.push_back(std::move(cache)); }

  /// Returns whether there is a cache of that name. The default pool's name is empty.
  bool give_to_pool(const std::string& name, const std::optional<std::string>& pool) {
    const auto cache = std::find_if(caches_.rbegin(), caches_.rend(),
                                    [&](const PacketCache& each) { return each.name == name; });
    if (cache == caches_.rend()) return false;
    using Use = PacketCache::Use;
    cache->use = std::max(cache->use, pool == "" ? Use::kDefaultPool : Use::kOtherPool);
    return true;
  }

  /// Takes the default pool's, or else the first that is in use.
  void choose(Reading& reading) const {
    const auto chosen = std::ranges::max_element(caches_, {}, &PacketCache::use);
    const bool may_have_one_in_code =
        std::ranges::count(reading.statements, kSize, &Statement::name) +
            std::ranges::count(reading.statements, "setCache", &Statement::name) >
        0;
    const bool has_one =
        chosen != caches_.end() && (chosen->use != PacketCache::Use::kNone || may_have_one_in_code);
    reading.has_cache = has_one || may_have_one_in_code;
    for (const PacketCache& cache : caches_) {
      if (has_one && &cache == &*chosen) {
        std::ranges::copy(cache.statements, std::back_inserter(reading.statements));
      } else {
        reading.doubt("this cache", cache.place,
                      cache.use == PacketCache::Use::kNone ? "no pool uses it" : kOtherCache);
      }
    }
  }

 private:
  std::vector<PacketCache> caches_;
};

// The subnet is added to a query before the cache is asked.
void add_client_subnets(Reading& reading) {
  reading.ecs = {cache::EcsRule::Mode::kPrefix};
}

class DnsdistConf {
 public:
  explicit DnsdistConf(Reading& reading)
      : reading_(reading), script_(reading, [this](Tokens tokens) { return take(tokens); }) {}

  void read() {
    script_.read(reading_.files.main());
    caches_.choose(reading_);
  }

 private:
  bool take(Tokens statement) {
    if (const auto call = find_call(statement, "setCacheCleaningDelay")) {
      script_.add("setCacheCleaningDelay", call->argument(0), call->place);
      return true;
    }
    if (const auto call = find_call(statement, "newServer")) {
      for (const LuaField& field : fields_of(call->argument(0)).value_or(std::vector<LuaField>())) {
        if (field.name == "useClientSubnet" && script_.value_of(field.value) == "true")
          add_client_subnets(reading_);
      }
      return true;
    }
    const std::optional<LuaCall> made = find_call(statement, kSize);
    const std::string variable = field_of(statement).name;
    if (made) caches_.add({variable, made->place, statements_of(*made)});
    const std::optional<LuaCall> given = find_call(statement, "setCache");
    if (!given) return made.has_value();
    const std::optional<LuaCall> pool = find_call(statement, "getPool");
    return caches_.give_to_pool(made ? variable : text_of(given->argument(0)),
                                pool ? script_.value_of(pool->argument(0)) : std::nullopt);
  }

  // From `newPacketCache(ENTRIES, {OPTIONS})`.
  std::vector<Statement> statements_of(const LuaCall& call) const {
    std::vector<Statement> statements{
        script_.statement_of(std::string(kSize), call.argument(0), call.place)};
    if (const auto options = fields_of(call.argument(1))) {
      for (const LuaField& option : *options) {
        statements.push_back(script_.statement_of(option.name, option.value, option.place));
        statements.back().is_of_cache = true;
      }
    } else if (call.arguments.size() > 1) {
      statements.push_back(
          {"options", "", call.place, Fault::kNotUnderstood, "its options are not a plain table"});
    }
    return statements;
  }

  Reading& reading_;
  LuaScript script_;
  PacketCaches caches_;
};

PacketCache cache_of(const YAML::Node& item, const TextFile& file) {
  PacketCache cache{member_of(item, "name").Scalar(), place_of(item, file)};
  for (const YamlEntry& entry : entries_of(item, file, '.')) {
    if (entry.path == "name") continue;
    cache.statements.push_back({.name = entry.path,
                                .value = entry.value.Scalar(),
                                .place = entry.place,
                                .is_of_cache = true});
  }
  return cache;
}

// Rules and the like are named by what they do, as in `type: SetSkipCache`.
void read_rules(const YamlEntry& list, Reading& reading) {
  for (const YAML::Node& rule : items_of(list.value)) {
    const YAML::Node type = member_of(member_of(rule, "action"), "type");
    if (type.IsScalar())
      reading.add(type.Scalar() + "Action", "", place_of(type, *list.place.file));
  }
}

}  // namespace

void read_dnsdist_lua(Reading& reading) {
  DnsdistConf(reading).read();
}

void read_dnsdist_yaml(Reading& reading) {
  const TextFile& file = reading.files.main();
  const YAML::Node root = parse_yaml(file);
  PacketCaches caches;
  for (const YAML::Node& item : items_of(member_of(root, "packet_caches")))
    caches.add(cache_of(item, file));
  for (const YAML::Node& pool : items_of(member_of(root, "pools"))) {
    caches.give_to_pool(member_of(pool, "packet_cache").Scalar(), member_of(pool, "name").Scalar());
    if (member_of(pool, "use_ecs").Scalar() == "true") add_client_subnets(reading);
  }
  for (const YAML::Node& backend : items_of(member_of(root, "backends"))) {
    if (member_of(backend, "use_client_subnet").Scalar() == "true") add_client_subnets(reading);
  }
  for (const YamlEntry& entry : entries_of(root, file, '.')) {
    if (entry.path.ends_with("_rules")) {
      read_rules(entry, reading);
    } else if (entry.path != "packet_caches") {
      reading.add(entry.path, entry.value.Scalar(), entry.place);
    }
  }
  caches.choose(reading);
}

}  // namespace dnscachesim::cli
