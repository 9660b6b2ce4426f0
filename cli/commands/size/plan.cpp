#include "cli/commands/size/plan.h"

#include "cli/base/errors.h"

namespace dnscachesim::cli {
namespace {

using cache::Capacity;

// What the flags say of one tier.
struct TierChoice {
  std::vector<Capacity> sizes;
  std::vector<std::string> policies;
  const replay::Profile* profile;
};

// A size that a setting gives is one to sweep, like those of the flags, and leaves the model.
TierChoice take_back(const ModelFlags& flags, const SweepFlags& sweep, replay::Model& model) {
  TierChoice back{{}, without_repeats(sweep.policies), flags.profile()};
  for (const uint64_t entries : sweep.capacities) back.sizes.push_back({.limit = entries});
  for (const uint64_t bytes : sweep.memories)
    back.sizes.push_back({memory_unit_of(back.profile), bytes});
  if (back.policies.empty()) back.policies.push_back(flags.default_policy());
  if (const std::optional<Capacity> set = std::exchange(model.size, std::nullopt)) {
    if (!back.sizes.empty())
      throw UsageError("a setting gives the size, and so does --capacity or --memory");
    back.sizes.push_back(*set);
  }
  return back;
}

void fix_back_and_free_front(const TierChoice& back, replay::Model& model) {
  if (back.sizes.size() > 1 || back.policies.size() > 1 || back.policies.front() == replay::kBelady)
    throw UsageError("while the front is swept, the back takes one size and one real policy");
  model.size = back.sizes.empty() ? Capacity() : back.sizes.front();
  model.policy = cache::policy_named(back.policies.front()).name;
  replay::Model front = *model.front;
  front.size.reset();
  front.policy = {};
  model.front = std::make_shared<replay::Model>(std::move(front));
}

replay::Variant variant_of(const VariedFlags& varied, const SweepFlags& sweep, bool sweeps_front) {
  const ModelFlags& flags = varied.flags;
  replay::Variant variant{.label = varied.label,
                          .model = flags.model(),
                          .layout = &flags.layout_or_default(sweep.layout)};
  TierChoice swept = take_back(flags, sweep, variant.model);
  if (sweeps_front) {
    fix_back_and_free_front(swept, variant.model);
    swept = {flags.front().sizes(), {flags.front().policy()}, flags.front().profile()};
  }
  variant.profile = swept.profile;
  variant.policies = swept.policies;
  if (swept.profile != nullptr && !swept.profile->memory_setting.empty())
    variant.unit = memory_unit_of(swept.profile);
  for (const Capacity size : swept.sizes) {
    variant.unit = size.unit;
    if (!size.is_unlimited()) variant.limits.push_back(size.limit);
  }
  return variant;
}

}  // namespace

Plan plan_for(const std::vector<VariedFlags>& varied, const SweepFlags& sweep, bool sweeps_front) {
  Plan plan{.options = {.variants = {}, .sweeps_front = sweeps_front}};
  std::vector<replay::Variant>& variants = plan.options.variants;
  for (const VariedFlags& each : varied) {
    replay::Variant variant = variant_of(each, sweep, sweeps_front);
    const auto alike = std::ranges::find(variants, variant.label, &replay::Variant::label);
    if (alike == variants.end()) {
      variants.push_back(std::move(variant));
      plan.flags.push_back(each.flags);
    } else if (sweeps_front) {
      throw UsageError("while the front is swept, the back takes one size");
    } else {
      std::ranges::copy(variant.limits, std::back_inserter(alike->limits));
    }
  }
  for (replay::Variant& variant : variants) variant.limits = without_repeats(variant.limits);
  return plan;
}

// One size that is given stands for a figure that the file lacks. If the machine decides that, it
// is otherwise as good as no limit; if code does, it could be anything.
std::optional<replay::Model> configuration_to_judge(const ModelFlags& flags,
                                                    const replay::Variant& first) {
  const Config* config = flags.config();
  if (config == nullptr || !config->has_cache) return std::nullopt;
  std::optional<replay::Model> today = flags.configured_model();
  if (!today || config->unknown_sizes.empty()) return today;
  if (first.limits.size() == 1) {
    today->size = {first.unit, first.limits.front()};
    return today;
  }
  const auto is_by_machine = [](const replay::Setting* setting) {
    return setting->size && !setting->size->by_machine.empty();
  };
  return std::ranges::all_of(config->unknown_sizes, is_by_machine) ? today : std::nullopt;
}

}  // namespace dnscachesim::cli
