#include "cli/commands/size/variants.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/resolver_settings.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kMostVariants = 64;

struct Varied {
  std::string name;
  std::string flag;  // if the name is one: without its dashes
  std::vector<std::string> values;
};

Varied parse_varied(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw UsageError(fmt::format("'{}' is not SETTING=A,B,...", text));
  const std::string_view name = trimmed(text.substr(0, equals));
  std::string flag = lower_case(name.starts_with("--") ? name.substr(2) : name);
  std::ranges::replace(flag, '_', '-');
  return {std::string(name), flag, without_repeats(split_list(text.substr(equals + 1)))};
}

std::vector<std::string> flag_names() {
  ModelFlags flags;
  Options what_ifs;
  flags.declare_what_ifs(what_ifs);
  std::vector<std::string> names;
  for (const CLI::Option* option : what_ifs.all()) {
    if (!is_repeatable(*option)) names.push_back(option->get_single_name());
  }
  names.insert(names.end(), {"nodes", "routing", "resolver"});
  return names;
}

// Each is as if `flag` were given with `prefix` and one value.
std::vector<VariedFlags> variants_by(const VariedFlags& base, const std::string& name,
                                     const Varied& varied, const std::string& flag,
                                     const std::string& prefix) {
  std::vector<VariedFlags> variants(varied.values.size(), base);
  auto value = varied.values.begin();
  for (auto& [label, flags] : variants) {
    flags.set(flag, prefix + *value);
    const bool gives_size = flag == "--set" && flags.model().size && !base.flags.model().size;
    if (!gives_size) label += fmt::format("{}{}={}", label.empty() ? "" : ", ", name, *value);
    ++value;
  }
  return variants;
}

std::vector<VariedFlags> by_flag(const VariedFlags& base, const Options& typed,
                                 const Varied& varied) {
  if (typed.given("--" + varied.flag))
    throw UsageError(fmt::format("it sets --{}, which is given too", varied.flag));
  if (varied.flag == "resolver" && base.flags.config() != nullptr)
    throw UsageError("it sets --resolver, which --config has settled");
  return variants_by(base, varied.flag, varied, "--" + varied.flag, "");
}

std::vector<VariedFlags> expand(const VariedFlags& base, const Options& typed, Varied varied) {
  const std::vector<std::string> flags = flag_names();
  const replay::Profile* profile = base.flags.profile();
  if (profile == nullptr) varied.flag = parse_choice(varied.flag, flags);
  const bool is_setting = profile != nullptr && find_setting(*profile, varied.name) != nullptr;
  // A name such as `prefetch` is both, and is the flag's if its values are.
  try {
    if (profile == nullptr || std::ranges::count(flags, varied.flag) > 0)
      return by_flag(base, typed, varied);
  } catch (const UsageError&) {
    if (!is_setting || typed.given("--" + varied.flag)) throw;
  }
  if (!is_setting) {
    throw UsageError(fmt::format("'{}' is no setting of {}, and not one of {}{}", varied.name,
                                 profile->name, joined(flags, ", "),
                                 suggestion(varied.name, setting_names(*profile))));
  }
  return variants_by(base, varied.name, varied, "--set", varied.name + "=");
}

}  // namespace

std::vector<VariedFlags> variants_of(const ModelFlags& base, const Options& typed,
                                     std::span<const std::string> texts) try {
  std::vector<Varied> all;
  for (const std::string& text : texts) {
    Varied varied = parse_varied(text);
    if (std::ranges::count(all, varied.flag, &Varied::flag) > 0)
      throw UsageError(fmt::format("{} is varied twice", varied.name));
    // The resolver comes first, since it decides which settings there are.
    const auto place = varied.flag == "resolver" ? all.begin() : all.end();
    all.insert(place, std::move(varied));
  }
  std::vector<VariedFlags> variants{{"", base}};
  for (const Varied& varied : all) {
    if (variants.size() * varied.values.size() > kMostVariants)
      throw UsageError(fmt::format("that makes over {} combinations", kMostVariants));
    for (const VariedFlags& variant : std::exchange(variants, {}))
      std::ranges::move(expand(variant, typed, varied), std::back_inserter(variants));
  }
  const auto has_nodes = [](const VariedFlags& each) { return each.flags.model().nodes > 1; };
  if (std::ranges::count(all, "routing", &Varied::flag) > 0 &&
      std::ranges::none_of(variants, has_nodes))
    throw UsageError("routing changes nothing on one node; give --nodes");
  return variants;
} catch (const UsageError& error) {
  throw UsageError(fmt::format("--vary: {}", error.what()));
}

}  // namespace dnscachesim::cli
