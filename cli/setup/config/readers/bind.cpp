// named.conf: `name values { statements };`. A view overrides the options, and has its own cache.
#include "cli/base/text.h"
#include "cli/setup/config/readers/readers.h"
#include "cli/setup/config/syntax/blocks.h"

namespace dnscachesim::cli {
namespace {

Directives directives_of(const TextFile& file, ConfigFiles& files);

Directives with_includes(Directives written, ConfigFiles& files) {
  Directives all;
  for (Directive& directive : written) {
    directive.words.front().text = lower_case(directive.name());
    if (directive.name() == "include") {
      files.include(directive.first_argument(), directive.place(), [&](const TextFile& file) {
        for (Directive& included : directives_of(file, files)) all.push_back(std::move(included));
      });
      continue;
    }
    if (directive.name() == "directory") files.set_directory(directive.first_argument());
    directive.children = with_includes(std::move(directive.children), files);
    all.push_back(std::move(directive));
  }
  return all;
}

Directives directives_of(const TextFile& file, ConfigFiles& files) {
  static const Lexicon kLexicon{.comments = {{"#", "\n"}, {"//", "\n"}, {"/*", "*/"}},
                                .strings = {{"\"", "\""}},
                                .marks = "{};"};
  return with_includes(parse_directives(tokens_of(file, kLexicon), Ending::kSemicolon), files);
}

bool is_off(const Directive* directive) {
  const std::string value = directive != nullptr ? lower_case(directive->first_argument()) : "";
  return value == "no" || value == "false" || value == "0";
}

// What holds for the clients of one view, or of a server with none.
struct Scope {
  const Directives& options;
  const Directives& own;

  const Directive* find(std::string_view name) const {
    const Directive* found = find_directive(own, name);
    return found != nullptr ? found : find_directive(options, name);
  }
  bool recurses() const { return !is_off(find("recursion")); }
};

bool has_forwarders(const Directive* forwarders) {
  return forwarders != nullptr && !forwarders->children.empty();
}

void read_zone(const Directive& zone, Reading& reading) {
  const std::string name = lower_case(zone.first_argument());
  const Directive* type = find_directive(zone.children, "type");
  const std::string kind = type != nullptr ? lower_case(type->first_argument()) : "";
  // Those of RFC 1912 §4.1, which every package has.
  const bool is_of_loopback = name.starts_with("localhost") || name.starts_with("1.0.0.") ||
                              name == "0.in-addr.arpa" || name == "127.in-addr.arpa" ||
                              name == "255.in-addr.arpa";
  if (kind == "hint" || is_of_loopback) return;
  if (kind != "forward") {
    reading.doubt("zone", zone.place(), "the model caches its answers like any others");
  } else if (name != ".") {
    reading.doubt("zone", zone.place(), kForwardedZone);
  } else if (has_forwarders(find_directive(zone.children, "forwarders"))) {
    reading.forwarding = zone.place();
  }
}

void read_directive(const Directive& directive, Reading& reading) {
  if (directive.name() == "zone") return read_zone(directive, reading);
  reading.add(directive.name(), text_of(directive.arguments()), directive.place());
}

void read_scope(const Scope& scope, Reading& reading) {
  if (const Directive* forwarders = scope.find("forwarders"); has_forwarders(forwarders))
    reading.forwarding = forwarders->place();
  reading.validates = !is_off(scope.find("dnssec-validation"));
  reading.has_cache = scope.recurses();
  for (const Directive& option : scope.options) {
    if (find_directive(scope.own, option.name()) == nullptr) read_directive(option, reading);
  }
  for (const Directive& directive : scope.own) read_directive(directive, reading);
}

}  // namespace

void read_bind(Reading& reading) {
  const Directives top = directives_of(reading.files.main(), reading.files);
  const Directive* block = find_directive(top, "options");
  const Directives options = block != nullptr ? block->children : Directives();
  const Directive* chosen = nullptr;
  for (const Directive& view : top) {
    if (view.name() != "view" || !Scope{options, view.children}.recurses()) continue;
    if (chosen == nullptr) {
      chosen = &view;
    } else {
      reading.doubt("view", view.place(), kOtherCache);
    }
  }
  if (chosen == nullptr) chosen = find_directive(top, "view");
  read_scope({options, chosen != nullptr ? chosen->children : top}, reading);
}

}  // namespace dnscachesim::cli
