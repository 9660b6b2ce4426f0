// The flags that choose a model, which `replay`, `size` and `fleet` share.
#pragma once

#include "cli/commands/common/front_flags.h"
#include "cli/options/options.h"
#include "cli/report/report.h"
#include "cli/setup/config/config.h"
#include "replay/resolver/profiles/configuration.h"
#include "replay/trace/history/history.h"

namespace dnscachesim::cli {

class Session;

/// Which of the sizes that `--config` gives are in the model. Those of `--set` always are.
enum class ConfigSizes : uint8_t {
  kAll,
  kBesideFlag,  ///< those that `--memory` and `--capacity` do not stand for: Unbound's RRsets
  kToJudge,     ///< none, but a verdict goes by them
  kNone,
};

/// A flag overrides `--set`, that `--config`, that the resolver's profile, and that the default
/// model.
/// Throws `UsageError` if so many runs of `model` at once, in each of these layouts, take more
/// heaps than there can be. A layout may be null.
void require_heaps(const replay::Model& model, uint64_t runs,
                   std::initializer_list<const cache::LayoutInfo*> layouts);

class ModelFlags {
 public:
  /// With `takes_lists`, the front may be given several sizes.
  void declare(Options& options, bool takes_lists = false);
  /// `declare` includes them.
  void declare_what_ifs(Options& options);
  /// As if the user had typed `flag text`. Throws `UsageError`.
  void set(const std::string& flag, const std::string& text);

  /// Reads the file of `--config`, if there is one, and reports what it holds. A command calls this
  /// before any of the functions below.
  void load_config(Session& session, ConfigSizes sizes);
  /// Null without `--config`.
  const Config* config() const { return config_.get(); }
  /// What runs today: the file alone, with its own sizes, on this run's nodes and behind its front.
  std::optional<replay::Model> configured_model() const;

  /// Throws `UsageError` if flags contradict each other.
  replay::Model model() const;
  /// The model with no what-if flag, if one was given.
  std::optional<replay::Model> reference_model() const;

  const std::optional<replay::ChosenProfile>& resolver() const { return resolver_; }
  /// Null for the generic model.
  const replay::Profile* profile() const { return resolver_ ? resolver_->profile : nullptr; }
  const FrontFlags& front() const { return front_; }
  std::string default_policy() const;
  const cache::LayoutInfo& layout_or_default(const std::optional<std::string>& name) const;
  uint64_t history_limit() const { return history_limit_; }

  /// Adds the model to the report's `settings`, which name the policy already, and `resolver` if
  /// there is one.
  void put_settings(Report& report) const;
  /// Says what is known of the resolvers.
  void add_notes(Report& report) const;

 private:
  struct WhatIfs {
    std::optional<uint32_t> min_ttl;
    std::optional<uint32_t> max_ttl;
    std::optional<uint32_t> max_negative_ttl;
    std::optional<double> prefetch;
    std::optional<uint32_t> serve_stale;
    std::optional<cache::EcsRule> ecs;
  };

  enum class Restarted : uint8_t { kBoth, kFront, kBack };

  replay::Model model_by_settings() const;
  replay::Model on_site(replay::Model model) const;
  replay::Model model_without_what_ifs() const;
  void set_recursion(replay::Model& model) const;

  std::optional<replay::ChosenProfile> resolver_;
  std::optional<std::string> config_path_;
  std::shared_ptr<const Config> config_;  // which then owns the profile of `resolver_`
  ConfigSizes config_sizes_ = ConfigSizes::kAll;
  WhatIfs what_ifs_;
  replay::Pace pace_;
  std::optional<uint32_t> sweep_interval_;
  std::optional<replay::FetchTime> fetch_time_;
  std::vector<std::string> settings_;
  std::optional<bool> recursion_;
  std::optional<bool> minimises_;
  std::optional<uint8_t> server_lookups_;
  replay::Disruptions disruptions_;
  Restarted restarted_ = Restarted::kBoth;
  FrontFlags front_;
  uint32_t warmup_ = 0;
  uint32_t nodes_ = 1;
  replay::Routing routing_ = replay::Routing::kRandom;
  uint64_t seed_ = 1;
  uint64_t history_limit_ = replay::History::kDefaultLimit;
};

std::vector<std::string> layout_names();

}  // namespace dnscachesim::cli
