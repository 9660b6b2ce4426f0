// From the smallest cache that reaches the goal, to configurations of a real resolver.
#pragma once

#include "replay/studies/sizing/sharing.h"

namespace dnscachesim::replay {

/// The size models err by up to about this much, and a container that is overrun is killed.
constexpr double kSpareProcessMemory = 0.1;

/// Functions that run a configuration give nothing if the user stops them.
class Provisioner {
 public:
  /// `trials` and `variant` outlive it. The variant's profile has a size model, and `least` was run
  /// with its own policy. If that held nothing, `ceiling` shows what entries cost.
  Provisioner(Trials& trials, const Variant& variant, const Tried& least, const SizePoint& ceiling);

  /// The round sizes that hold so many times what `least` needs, with its pools in proportion.
  ProjectedProvision times(double factor) const;
  /// The sized tier's rules, with the sizes of `other` where the run does not fix them.
  Model with_sizes_of(const Model& other) const;
  /// `tier`, with each size that is larger in `other` raised to that.
  Model with_no_less_than(const Model& other, const Model& tier) const;

  /// Of one node's process, in that run.
  uint64_t peak_bytes(const SizePoint& point) const {
    return profile_.idle_bytes + trials_.options().swept_tier(point).peak_resident_bytes();
  }

  /// `tier` differs from the sized tier in its sizes alone.
  std::optional<Provision> run(const Model& tier) { return run(tier, trials_); }
  /// The same, for a back tier that has the rules of another recording.
  std::optional<Provision> run(const Model& tier, Trials& by_its_rules) const;

  std::optional<Provision> least_reaching(double goal);
  /// Empty too if not even the least sizes fit.
  std::optional<Provision> largest_within(uint64_t process_bytes);

 private:
  std::optional<uint64_t> full_bytes(const Model& tier, const SizePoint& costs) const;
  double largest_factor_within(uint64_t bytes, const SizePoint& costs) const;

  Trials& trials_;
  const Profile& profile_;
  const Model& tier_;  // with only the sizes that the user has fixed
  const Tried least_;
  const SizePoint costs_;
};

/// What a process may hold of a limit on its memory.
constexpr uint64_t usable_part_of(uint64_t process_bytes) {
  return static_cast<uint64_t>(static_cast<double>(process_bytes) * (1 - kSpareProcessMemory));
}

}  // namespace dnscachesim::replay
