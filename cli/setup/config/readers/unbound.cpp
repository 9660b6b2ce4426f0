// unbound.conf: `keyword: value`, in clauses that last until the next.
#include <algorithm>

#include "cli/setup/config/readers/readers.h"
#include "cli/setup/config/syntax/tokens.h"

namespace dnscachesim::cli {
namespace {

struct Clause {
  Statement heading;
  std::vector<Statement> statements;
};

// 0 if the token starts with no keyword. An IPv6 address has a colon too.
size_t keyword_size(const Token& token) {
  const size_t end = token.text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-");
  if (token.is_string || end == std::string::npos || token.text[end] != ':') return 0;
  return token.text.find_first_not_of("abcdef0123456789") < end ? end : 0;
}

std::vector<Statement> statements_of(const TextFile& file) {
  static const Lexicon kLexicon{.comments = {{"#", "\n"}}, .strings = {{"\"", "\""}, {"'", "'"}}};
  std::vector<Statement> statements;
  for (const Token& token : tokens_of(file, kLexicon)) {
    if (const size_t size = keyword_size(token); size > 0) {
      statements.push_back({token.text.substr(0, size), token.text.substr(size + 1), token.place});
    } else if (statements.empty()) {
      token.place.fail("not a `keyword:` of Unbound's");
    } else {
      std::string& value = statements.back().value;
      value += (value.empty() ? "" : " ") + token.text;
    }
  }
  return statements;
}

bool is_heading(std::string_view name) {
  constexpr std::string_view kHeadings[] = {
      "server", "remote-control", "forward-zone", "stub-zone", "auth-zone", "view", "rpz",
      "python", "dynlib",         "dnscrypt",     "dnstap",    "cachedb",   "ipset"};
  return std::ranges::count(kHeadings, name) > 0;
}

void add_clauses(const TextFile& file, ConfigFiles& files, std::vector<Clause>& clauses) {
  for (Statement& statement : statements_of(file)) {
    if (statement.name == "include" || statement.name == "include-toplevel") {
      files.include(statement.value, statement.place,
                    [&](const TextFile& included) { add_clauses(included, files, clauses); });
    } else if (is_heading(statement.name)) {
      clauses.push_back({std::move(statement)});
    } else {
      if (statement.name == "directory") files.set_directory(statement.value);
      clauses.back().statements.push_back(std::move(statement));
    }
  }
}

// Subnets and signatures take both a module and a setting that gives it work.
class Modules {
 public:
  /// Returns whether the statement is about them.
  bool take(const Statement& statement) {
    const std::string& name = statement.name;
    if (name == "module-config") {
      list_ = statement.value;
    } else if (name == "send-client-subnet" || name == "client-subnet-zone") {
      sends_subnets_ = true;
    } else if (name == "client-subnet-always-forward") {
      sends_subnets_ |= statement.value == "yes";
    } else if (name.ends_with("trust-anchor-file") || name == "trust-anchor") {
      has_anchor_ = true;
    } else {
      return false;
    }
    return true;
  }

  bool splits_by_subnet() const { return sends_subnets_ && has("subnetcache"); }
  bool validates() const { return has_anchor_ && has("validator"); }

 private:
  bool has(std::string_view module) const { return list_.find(module) != std::string::npos; }

  std::string list_ = "subnetcache validator iterator";
  bool sends_subnets_ = false;
  bool has_anchor_ = false;
};

void read_forward_zone(const Clause& zone, Reading& reading) {
  const auto name = std::ranges::find(zone.statements, "name", &Statement::name);
  if (name == zone.statements.end()) return;
  if (name->value == ".") {
    reading.forwarding = name->place;
  } else {
    reading.doubt(zone.heading.name, name->place, kForwardedZone);
  }
}

}  // namespace

void read_unbound(Reading& reading) {
  std::vector<Clause> clauses{{{"server"}}};
  add_clauses(reading.files.main(), reading.files, clauses);
  Modules modules;
  for (const Clause& clause : clauses) {
    const std::string& kind = clause.heading.name;
    if (kind == "forward-zone") {
      read_forward_zone(clause, reading);
    } else if (kind != "server" && bears_on_cache(kind)) {
      reading.statements.push_back(clause.heading);
      continue;
    }
    for (const Statement& statement : clause.statements) {
      const bool removes_zone = statement.value.ends_with(" nodefault");
      if (!modules.take(statement) && !removes_zone) reading.statements.push_back(statement);
    }
  }
  if (!modules.splits_by_subnet()) reading.ecs = {cache::EcsRule::Mode::kOff};
  reading.validates = modules.validates();
}

}  // namespace dnscachesim::cli
