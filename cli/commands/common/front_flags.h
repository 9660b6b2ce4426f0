// The flags of a cache in front of the resolver.
#pragma once

#include "cli/options/options.h"
#include "cli/report/report.h"
#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::cli {

/// What a size in bytes counts: allocated bytes, or the resolver's own. `profile` may be null.
cache::Capacity::Unit memory_unit_of(const replay::Profile* profile);

class FrontFlags {
 public:
  /// With `takes_lists`, several sizes may be given, for a sweep.
  void declare(Options& options, bool takes_lists);

  bool is_given() const { return is_given_; }
  bool is_checked() const { return !resolver_ || resolver_->is_checked_version(); }
  const std::optional<replay::ChosenProfile>& resolver() const { return resolver_; }
  /// Null for the generic model.
  const replay::Profile* profile() const { return resolver_ ? resolver_->profile : nullptr; }
  std::string name() const;
  std::string policy() const;
  /// As flags or settings gave them.
  std::vector<cache::Capacity> sizes() const;

  /// Empty unless it is given. Its size and policy are fixed, the size at the first that was given.
  std::optional<replay::Model> model() const;
  /// Null unless it is given.
  Json settings() const;

 private:
  replay::Model model_by_settings() const;

  bool is_given_ = false;
  std::optional<replay::ChosenProfile> resolver_;
  std::vector<uint64_t> capacities_;
  std::vector<uint64_t> memories_;
  std::vector<std::string> settings_;
  std::optional<std::string> policy_;
  uint32_t nodes_ = 1;
  replay::Routing routing_ = replay::Routing::kRandom;
};

std::vector<std::string> policy_names();
std::vector<std::string> routing_names();

}  // namespace dnscachesim::cli
