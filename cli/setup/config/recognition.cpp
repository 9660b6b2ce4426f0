#include "cli/setup/config/recognition.h"

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/parse.h"
#include "cli/setup/config/readers/readers.h"

namespace dnscachesim::cli {
namespace {

constexpr ConfigFormat kFormats[] = {
    {"unbound", false, read_unbound,
     R"(^(server|remote-control|(forward|stub|auth)-zone|include(-toplevel)?):)"
     R"(|^\s*(server:\s*(#|$)|include(-toplevel)?:|(msg|rrset)-cache-size:))",
     "unbound"},
    {"bind", false, read_bind,
     R"(^\s*((options|controls|logging)\s*(\{|$)|(zone|view|acl)\s+".*\{|include\s+".*"\s*;))",
     "named|bind"},
    {"pdns", false, read_pdns_old_style,
     R"(^\s*([a-z0-9]+(-[a-z0-9]+)+\s*\+?=|(threads|dnssec|quiet|daemon)=\S))",
     "recursor|pdns|powerdns"},
    {"pdns", true, read_pdns_yaml,
     "^(recursor|recordcache|packetcache|incoming|outgoing|ecs):", "recursor|pdns|powerdns"},
    {"knot", false, read_knot_lua,
     R"(^\s*(net\.listen|cache\.(size|open|m.._ttl)|modules\s*=|modules\.|policy\.add|trust_anchors\.))",
     "kresd|knot"},
    {"knot", true, read_knot_yaml,
     "^(workers|rundir|management|network|options|views|local-data|forward|cache|monitoring):",
     "kresd|knot"},
    {"dnsdist", false, read_dnsdist_lua,
     R"(\b(newServer|newPacketCache|(set|add)(Local|ACL)|setSecurityPollSuffix|includeDirectory)\s*[({"'])",
     "dnsdist"},
    {"dnsdist", true, read_dnsdist_yaml,
     "^(binds|backends|pools|packet_caches|cache_settings|query_rules):", "dnsdist"},
    {"coredns", false, read_coredns,
     R"(^\s*((\S*\.|\S*:\d+|\(\S+\))(\s+\S+)*\s+\{\s*$|cache(\s+\d+)?(\s+\{)?\s*$|forward\s+\.\s|Corefile:))",
     "corefile|coredns"},
};

using Formats = std::vector<const ConfigFormat*>;

// Matching takes stack for each character, and time for each line.
std::vector<std::string> first_lines(const TextFile& file) {
  constexpr size_t kMostLines = 500;
  constexpr size_t kMostColumns = 200;
  std::vector<std::string> lines;
  std::istringstream text(file.text());
  for (std::string line; lines.size() < kMostLines && std::getline(text, line);) {
    const std::string_view rest = trimmed(line);
    if (!rest.empty() && !rest.starts_with('#') && !rest.starts_with("//") &&
        !rest.starts_with("--"))
      lines.push_back(line.substr(0, kMostColumns));
  }
  return lines;
}

// Keeps those that `fit`, unless none does.
template <typename Fits>
void prefer(Formats& formats, Fits fits) {
  if (std::ranges::any_of(formats, fits)) std::erase_if(formats, std::not_fn(fits));
}

std::vector<std::string> resolvers_of(const Formats& formats) {
  std::vector<std::string> names;
  for (const ConfigFormat* format : formats) names.emplace_back(format->resolver);
  return without_repeats(names);
}

}  // namespace

const ConfigFormat& recognise(const TextFile& file, const replay::Profile* named) {
  Formats formats;
  for (const ConfigFormat& format : kFormats) formats.push_back(&format);
  const std::vector<std::string> lines = first_lines(file);
  prefer(formats, [&](const ConfigFormat* format) {
    const std::regex sign(format->line_sign);
    return std::ranges::any_of(lines, [&](const auto& line) { return regex_search(line, sign); });
  });
  if (named != nullptr) {
    prefer(formats, [&](const ConfigFormat* format) { return format->resolver == named->name; });
    if (formats.front()->resolver != named->name) {
      throw UsageError(fmt::format("--config: {} is for {}, and --resolver names {}", file.path(),
                                   joined(resolvers_of(formats), " or "), named->name));
    }
  }
  const std::filesystem::path path = lower_case(file.path());
  for (const std::string& name :
       {path.filename().string(), path.parent_path().filename().string()}) {
    prefer(formats, [&](const ConfigFormat* format) {
      return std::regex_search(name, std::regex(format->name_sign));
    });
  }
  const bool is_yaml = path.extension() == ".yml" || path.extension() == ".yaml";
  if (const std::vector<std::string> resolvers = resolvers_of(formats); resolvers.size() > 1) {
    throw UsageError(fmt::format("--config: {} could be for {}; say which with --resolver",
                                 file.path(), joined(resolvers, " or ")));
  }
  prefer(formats, [&](const ConfigFormat* format) { return format->is_yaml == is_yaml; });
  return *formats.front();
}

}  // namespace dnscachesim::cli
