// Knot Resolver's Lua, and the YAML that follows it from 6.0.
#include <algorithm>

#include "cli/setup/config/readers/readers.h"
#include "cli/setup/config/syntax/lua.h"
#include "cli/setup/config/syntax/yaml.h"

namespace dnscachesim::cli {
namespace {

class KresdConf {
 public:
  explicit KresdConf(Reading& reading)
      : reading_(reading), script_(reading, [this](Tokens tokens) { return take(tokens); }) {
    script_.define("kB", std::to_string(1 << 10));
    script_.define("MB", std::to_string(1 << 20));
    script_.define("GB", std::to_string(1 << 30));
  }

  void read() {
    reading_.validates = true;
    script_.read(reading_.files.main());
    if (predicting_ && has_period_) {
      reading_.doubt("predict", *predicting_,
                     "its refresh of expiring records is simulated, but not its prediction");
    }
    for (Statement& statement : reading_.statements) {
      if (statement.name == "cache.open") statement.name = "cache.size";
    }
  }

 private:
  bool take(Tokens statement) {
    const LuaField assignment = field_of(statement);
    if (assignment.name == "modules") return take_modules(assignment.value);
    if (assignment.name == "cache.size") {
      script_.add(assignment.name, assignment.value, assignment.place);
      return true;
    }
    const std::string& name = statement.front().text;
    const std::optional<LuaCall> call = find_call(statement, name);
    return call && take_call(name, *call);
  }

  bool take_call(const std::string& name, const LuaCall& call) {
    const Tokens first = call.argument(0);
    const std::string text = script_.value_of(first).value_or("");
    if (name == "cache.open" || name == "cache.min_ttl" || name == "cache.max_ttl") {
      if (!first.empty()) script_.add(name, first, call.place);
    } else if (name == "modules.load" || name == "modules.unload") {
      take_module(text, name == "modules.load", call.place);
    } else if (name == "predict.config") {
      take_prediction(first);
    } else if (name == "option" && text == "NO_MINIMIZE" && call.arguments.size() == 2) {
      const bool is_off = script_.value_of(call.argument(1)) == "true";
      reading_.add("options/minimize", is_off ? "false" : "true", call.place);
    } else if (name == "trust_anchors.remove" && text == ".") {
      reading_.validates = false;
    } else if (name == "policy.add" && forwards_all(first)) {
      reading_.forwarding = call.place;
    } else {
      return false;
    }
    return true;
  }

  static bool forwards_all(Tokens rule) {
    const std::optional<LuaCall> all = find_call(rule, "policy.all");
    const Tokens action = all ? all->argument(0) : Tokens();
    return find_call(action, "policy.FORWARD") || find_call(action, "policy.TLS_FORWARD") ||
           find_call(action, "policy.STUB");
  }

  // Each is `'NAME'`, or `NAME = SETTINGS`.
  bool take_modules(Tokens table) {
    const auto modules = fields_of(table);
    if (!modules) return false;
    for (const LuaField& module : *modules) {
      take_module(module.name.empty() ? script_.value_of(module.value).value_or("") : module.name,
                  true, module.place);
      if (module.name == "predict") take_prediction(module.value);
    }
    return true;
  }

  // An order may follow the name, as in `serve_stale < cache`.
  void take_module(const std::string& text, bool is_loaded, Place place) {
    const std::string name = text.substr(0, text.find_first_of(" <>"));
    const std::string value = is_loaded ? "true" : "false";
    if (name == "predict") predicting_ = is_loaded ? std::optional(place) : std::nullopt;
    if (name == "predict" || name == "prefetch") {
      reading_.add("cache/prefetch/expiring", value, place);
    } else {
      reading_.add(name == "serve_stale" ? "options/serve-stale" : name, value, place);
    }
  }

  void take_prediction(Tokens table) {
    for (const LuaField& field : fields_of(table).value_or(std::vector<LuaField>())) {
      if (field.name == "period") has_period_ = script_.value_of(field.value) != "0";
    }
  }

  Reading& reading_;
  LuaScript script_;
  std::optional<Place> predicting_;
  bool has_period_ = true;
};

void read_forward(const YAML::Node& rule, Reading& reading) {
  const Place place = place_of(rule, reading.files.main());
  const bool recurses = member_of(member_of(rule, "options"), "authoritative").Scalar() != "true";
  for (const YAML::Node& subtree : items_of(member_of(rule, "subtree"))) {
    if (subtree.Scalar() == "." && recurses) {
      reading.forwarding = place;
    } else {
      reading.doubt("forward", place, kForwardedZone);
    }
  }
}

}  // namespace

void read_knot_lua(Reading& reading) {
  KresdConf(reading).read();
}

void read_knot_yaml(Reading& reading) {
  const TextFile& file = reading.files.main();
  reading.validates = true;
  for (const YamlEntry& entry : entries_of(parse_yaml(file), file, '/')) {
    if (entry.path == "forward") {
      for (const YAML::Node& rule : items_of(entry.value)) read_forward(rule, reading);
    } else if (entry.path == "dnssec" || entry.path == "dnssec/enable") {
      reading.validates = entry.value.Scalar() != "false";
    } else {
      reading.add(entry.path, entry.value.Scalar(), entry.place);
    }
  }
}

}  // namespace dnscachesim::cli
