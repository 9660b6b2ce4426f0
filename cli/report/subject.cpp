#include "cli/report/subject.h"

#include <fmt/format.h>

#include "cli/base/text.h"
#include "cli/report/unit.h"

namespace dnscachesim::cli {
namespace {

std::vector<std::string> texts_in(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list) texts.push_back(item == "-" ? "standard input" : show(item));
  return texts;
}

std::string input_text(const Json& settings) {
  for (const char* key : {"inputs", "sites", "interface", "listen"}) {
    if (!value_at(settings, key).empty())
      return joined_briefly(texts_in(value_at(settings, key)), ", ");
  }
  return {};
}

std::string span_text(const Json& input) {
  if (value_at(input, "start_time").is_null()) return {};
  return fmt::format("{} from {}, {}", show(value_at(input, "span_seconds"), Unit::kSeconds),
                     show(value_at(input, "start_time"), Unit::kTime),
                     counted(value_at(input, "lookups"), "lookup"));
}

std::string resolver_text(const Json& data) {
  if (!value_at(data, "settings").contains("resolver")) return {};
  if (show(value_at(data, "settings.vary")).find("resolver=") != std::string::npos)
    return "several";
  if (value_at(data, "resolver").is_null()) return "a generic model";
  const Json& config = value_at(data, "config.file");
  return fmt::format("{} {}{}", text_at(data, "resolver.name"), text_at(data, "resolver.version"),
                     config.is_null() ? "" : ", as set in " + show(config));
}

}  // namespace

Facts subject_of(const Json& data) {
  Facts facts("", {}, {});
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) facts.rows.push_back({label, text});
  };
  add("Input", input_text(value_at(data, "settings")));
  add("Span", span_text(value_at(data, "input")));
  add("Resolver", resolver_text(data));
  add("What if", joined(texts_in(value_at(data, "what_ifs")), ", "));
  return facts;
}

}  // namespace dnscachesim::cli
