#include "cli/setup/config/config.h"

#include <fmt/format.h>

#include <set>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/setup/config/recognition.h"
#include "cli/setup/setting_values.h"
#include "replay/resolver/profiles/configuration.h"

namespace dnscachesim::cli {
namespace {

using replay::Setting;

constexpr size_t kMostColumnsShown = 160;
constexpr size_t kMostOfAKind = 10;

std::string brief(std::string_view text) {
  return shortened(printable(text.substr(0, 4 * kMostColumnsShown)), kMostColumnsShown);
}

QuotedLine quoted(Place place) {
  std::string text(place.file->line(place.line));
  std::ranges::replace(text, '\t', ' ');
  return {place.file->path(), place.line, brief(text)};
}

replay::Profile in_dialect(const replay::ChosenProfile& chosen, const ConfigFormat& format,
                           const std::string& path) {
  replay::Profile profile = *chosen.profile;
  if (profile.dialect.is_yaml == format.is_yaml) return profile;
  if (!profile.other_dialect) {
    throw UsageError(fmt::format("--config: {} is YAML, which {} does not read; {} does", path,
                                 chosen.name(),
                                 replay::choose_by_dialect(profile.name, true).name()));
  }
  std::swap(profile.dialect, *profile.other_dialect);
  return profile;
}

// Asks the profile what each statement means.
class Interpreter {
 public:
  explicit Interpreter(Config& config) : config_(config), profile_(*config.profile) {}

  void read(const Reading& reading) {
    for (const auto& [place, reason] : reading.files.missing())
      doubt({"include", "", place}, Fault::kMissingInclude, reason);
    for (const Statement& statement : reading.statements) read(statement);
    for (const Setting& setting : profile_.settings) {
      if (const auto taken = taken_.find(&setting); taken != taken_.end()) {
        keep(setting, *taken->second);
      } else if (setting.size && config_.has_cache) {
        keep_default_size(setting, setting.size->unless_set);
      }
    }
  }

 private:
  void read(const Statement& statement) {
    const Setting* setting = find_setting(profile_, statement.name);
    if (statement.fault) {
      doubt(statement, *statement.fault, statement.reason);
      if (setting != nullptr) forget(*setting);
    } else if (setting != nullptr) {
      take(*setting, statement);
    } else if (!take_companion(statement) &&
               (statement.is_of_cache || bears_on_cache(statement.name))) {
      doubt(statement, Fault::kNotModelled, {});
    }
  }

  void take(const Setting& setting, const Statement& statement) {
    try {
      assign(config_.assignments, setting, parse_values(setting, statement.value));
      taken_[&setting] = &statement;
    } catch (const UsageError& error) {
      doubt(statement, Fault::kNotUnderstood, brief(error.what()));
      forget(setting);
    }
  }

  // What overrides a size leaves it unknown.
  void forget(const Setting& setting) {
    if (!setting.size) return;
    taken_.erase(&setting);
    config_.assignments.erase(&setting);
    unreadable_.insert(&setting);
  }

  bool take_companion(const Statement& statement) {
    for (const Setting& setting : profile_.settings) {
      if (std::ranges::count(setting.companions, statement.name, &Setting::Companion::name) == 0)
        continue;
      companions_[statement.name] = lower_case(statement.value);
      return true;
    }
    return false;
  }

  void keep(const Setting& setting, const Statement& statement) {
    config_.settings.push_back(
        {&setting, statement.name, statement.value, quoted(statement.place)});
    const Setting::Values& values = config_.assignments.at(&setting);
    if (setting.has_caveat(values)) doubt(statement, Fault::kNotModelled, setting.caveat);
    std::vector<std::string> lacking;
    for (const auto& [name, value, is_default] : setting.companions) {
      const auto given = companions_.find(name);
      if (given == companions_.end() ? !is_default : given->second != value)
        lacking.push_back(fmt::format("{} {}", name, value));
    }
    if (values.front() == 0 || lacking.empty()) return;
    doubt(statement, Fault::kNotModelled,
          fmt::format("it is simulated as with {}, and has fewer hits without",
                      joined(lacking, " and ")));
  }

  void keep_default_size(const Setting& setting, uint64_t size) {
    if (size == 0 || unreadable_.contains(&setting)) {
      config_.unknown_sizes.push_back(&setting);
      return;
    }
    config_.assignments[&setting] = {size};
    const replay::Dialect& dialect = profile_.dialect;
    config_.settings.push_back(
        {&setting, std::string(dialect.name_of(setting)), dialect.value_of(setting, {size})});
  }

  void doubt(const Statement& statement, Fault fault, std::string_view reason) {
    // Code may have several names on a line, and one list several items.
    if (last_doubt_ == std::pair(statement.place, std::string(reason)) && statement.fault) return;
    last_doubt_ = {statement.place, std::string(reason)};
    std::vector<size_t>& kind = kinds_[statement.name];
    if (kind.size() == kMostOfAKind) {
      ++config_.doubts[kind.back()].more;
      return;
    }
    kind.push_back(config_.doubts.size());
    config_.doubts.push_back({quoted(statement.place), brief(statement.name), fault,
                              std::string(reason), find_setting(profile_, statement.name)});
  }

  Config& config_;
  const replay::Profile& profile_;
  std::map<const Setting*, const Statement*> taken_;
  std::set<const Setting*> unreadable_;
  std::map<std::string, std::string, std::less<>> companions_;
  std::map<std::string, std::vector<size_t>> kinds_;  // by name, the places in `config_.doubts`
  std::pair<Place, std::string> last_doubt_;
};

}  // namespace

Config read_config(const std::string& path, const std::optional<replay::ChosenProfile>& named) {
  Reading reading(path);
  const ConfigFormat& format = recognise(reading.files.main(), named ? named->profile : nullptr);
  Config config;
  config.resolver = named && named->has_given_version
                        ? *named
                        : replay::choose_by_dialect(format.resolver, format.is_yaml);
  config.profile = std::make_unique<replay::Profile>(in_dialect(config.resolver, format, path));
  config.resolver.profile = config.profile.get();

  format.read(reading);
  config.files = reading.files.paths();
  config.validates = reading.validates;
  config.has_cache = reading.has_cache;
  Interpreter(config).read(reading);

  replay::Model model = config.profile->model;
  model.key.ecs = config.ecs = reading.ecs.value_or(model.key.ecs);
  if (reading.forwarding) {
    config.forwarding = quoted(*reading.forwarding);
    model.recursion.reset();
  }
  config.profile->configured = replay::with_settings(model, config.assignments);
  return config;
}

}  // namespace dnscachesim::cli
