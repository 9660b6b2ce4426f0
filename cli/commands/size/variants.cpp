#include "cli/commands/size/variants.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/resolver_settings.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

using Values = std::vector<std::string>;

std::vector<std::string> flag_names() {
  ModelFlags flags;
  Options what_ifs;
  flags.declare_what_ifs(what_ifs);
  std::vector<std::string> names;
  for (const CLI::Option* option : what_ifs.all()) {
    if (!is_repeatable(*option)) names.push_back(option->get_single_name());
  }
  return names;
}

// Each is as if `flag` were given with `prefix` and one value.
std::vector<replay::Variant> variants_by(const ModelFlags& base, const std::string& name,
                                         const Values& values, const std::string& flag,
                                         const std::string& prefix) {
  std::vector<replay::Variant> variants;
  for (const std::string& value : values) {
    ModelFlags varied = base;
    Options options;
    varied.declare_what_ifs(options);
    options.set(flag, prefix + value);
    variants.push_back({fmt::format("{}={}", name, value), varied.model()});
  }
  return variants;
}

std::vector<replay::Variant> by_flag(const ModelFlags& base, const Options& typed,
                                     const std::string& name, const Values& values) {
  if (typed.given("--" + name))
    throw UsageError(fmt::format("it sets --{}, which is given too", name));
  return variants_by(base, name, values, "--" + name, "");
}

}  // namespace

std::vector<replay::Variant> variants_of(const ModelFlags& base, const Options& typed,
                                         std::string_view text) try {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw UsageError(fmt::format("'{}' is not SETTING=A,B,...", text));
  const std::string name(text.substr(0, equals));
  const Values values = without_repeats(split_list(text.substr(equals + 1)));
  std::string flag = lower_case(trimmed(name.starts_with("--") ? name.substr(2) : name));
  std::ranges::replace(flag, '_', '-');

  const std::vector<std::string> flags = flag_names();
  const bool is_flag = std::ranges::count(flags, flag) > 0;
  const replay::Profile* profile = base.profile();
  if (profile == nullptr) return by_flag(base, typed, parse_choice(flag, flags), values);
  // A name such as `prefetch` is both, and is the flag's if its values are.
  try {
    if (is_flag) return by_flag(base, typed, flag, values);
  } catch (const UsageError&) {
    if (find_setting(*profile, name) == nullptr || typed.given("--" + flag)) throw;
  }
  if (find_setting(*profile, name) == nullptr) {
    throw UsageError(fmt::format("'{}' is no setting of {}, and not one of {}{}", name,
                                 profile->name, joined(flags, ", "),
                                 suggestion(name, setting_names(*profile))));
  }
  return variants_by(base, name, values, "--set", name + "=");
} catch (const UsageError& error) {
  throw UsageError(fmt::format("--vary: {}", error.what()));
}

}  // namespace dnscachesim::cli
