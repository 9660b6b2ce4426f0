// A Corefile: server blocks, each with a cache of its own. It may stand in Kubernetes' ConfigMap.
#include <algorithm>
#include <map>

#include "cli/setup/config/readers/readers.h"
#include "cli/setup/config/syntax/blocks.h"
#include "cli/setup/config/syntax/yaml.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kMostImports = 1000;

std::vector<Token> corefile_tokens(const TextFile& file) {
  static const Lexicon kLexicon{
      .comments = {{"#", "\n"}}, .strings = {{"\"", "\""}}, .comments_end_words = false};
  if (file.text().find(" Corefile:") == std::string::npos ||
      file.text().find("\ndata:") == std::string::npos)
    return tokens_of(file, kLexicon);
  // The text starts on the line after its key.
  const YAML::Node text = member_of(member_of(parse_yaml(file), "data"), "Corefile");
  const TextFile inner(file.path(), std::string(place_of(text, file).line, '\n') + text.Scalar());
  std::vector<Token> tokens = tokens_of(inner, kLexicon);
  for (Token& token : tokens) token.place.file = &file;
  return tokens;
}

class Importer {
 public:
  explicit Importer(ConfigFiles& files) : files_(files) {}

  Directives directives_of(const TextFile& file) {
    return with_imports(parse_directives(corefile_tokens(file), Ending::kLineEnd));
  }

 private:
  Directives with_imports(Directives written) {
    Directives all;
    for (Directive& directive : written) {
      const std::string name = directive.name();
      if (name.starts_with('(') && name.ends_with(')')) {
        snippets_[name.substr(1, name.size() - 2)] = std::move(directive.children);
      } else if (name == "import") {
        std::ranges::move(imported_by(directive), std::back_inserter(all));
      } else {
        directive.children = with_imports(std::move(directive.children));
        all.push_back(std::move(directive));
      }
    }
    return all;
  }

  Directives imported_by(const Directive& import) {
    if (++imports_ > kMostImports) import.place().fail("too many imports; do they go in a circle?");
    if (const auto snippet = snippets_.find(import.first_argument()); snippet != snippets_.end())
      return with_imports(snippet->second);
    Directives all;
    files_.include(import.first_argument(), import.place(), [&](const TextFile& file) {
      std::ranges::move(directives_of(file), std::back_inserter(all));
    });
    return all;
  }

  ConfigFiles& files_;
  std::map<std::string, Directives> snippets_;
  size_t imports_ = 0;
};

// A lone server needs no braces.
Directives servers_of(Directives top) {
  if (top.empty() || top.front().has_block) return top;
  Directive server = top.front();
  server.children.assign(top.begin() + 1, top.end());
  return {server};
}

// A key is `[SCHEME://]ZONE[:PORT]`.
bool is_root(const Token& key) {
  const size_t scheme = key.text.find("://");
  const std::string rest = key.text.substr(scheme == std::string::npos ? 0 : scheme + 3);
  const std::string zone = rest.substr(0, rest.find_first_of(":,"));
  return zone.empty() || zone == ".";
}

// From `cache [TTL] [ZONES...] { ... }`.
void read_cache(const Directive& cache, Reading& reading) {
  Tokens zones = cache.arguments();
  const std::string first = cache.first_argument();
  if (!first.empty() &&
      (first.starts_with('{') || first.find_first_not_of("0123456789") == std::string::npos)) {
    reading.add("cache", first, cache.place());
    zones = zones.subspan(1);
  }
  if (!zones.empty() && std::ranges::none_of(zones, is_root))
    reading.doubt("the list of zones", cache.place(), "the model caches every zone");
  for (const Directive& line : cache.children) {
    reading.statements.push_back({.name = line.name(),
                                  .value = text_of(line.arguments()),
                                  .place = line.place(),
                                  .is_of_cache = true});
  }
}

}  // namespace

void read_coredns(Reading& reading) {
  const Directives servers =
      servers_of(Importer(reading.files).directives_of(reading.files.main()));
  std::vector<const Directive*> caches;  // the root's first
  bool has_root = false;
  for (const Directive& server : servers) {
    const Directive* cache = find_directive(server.children, "cache");
    if (cache == nullptr) continue;
    const bool is_first_root = !has_root && std::ranges::any_of(server.words, is_root);
    caches.insert(is_first_root ? caches.begin() : caches.end(), cache);
    has_root |= is_first_root;
  }
  reading.has_cache = !caches.empty();
  if (!reading.has_cache) return;
  read_cache(*caches.front(), reading);
  for (const Directive* other : std::span(caches).subspan(1))
    reading.doubt("this cache", other->place(), kOtherCache);
}

}  // namespace dnscachesim::cli
