#include "cli/commands/common/front_flags.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cache/policy/policy.h"
#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/resolver_settings.h"

namespace dnscachesim::cli {

using cache::Capacity;

std::vector<std::string> policy_names() {
  std::vector<std::string> names;
  for (const cache::PolicyInfo& policy : cache::policies()) names.emplace_back(policy.name);
  return names;
}

std::vector<std::string> routing_names() {
  return {"random", "client", "name", "domain"};
}

Capacity::Unit memory_unit_of(const replay::Profile* profile) {
  return profile != nullptr && profile->model.sizes ? Capacity::Unit::kWeight
                                                    : Capacity::Unit::kBytes;
}

void FrontFlags::declare(Options& options, bool takes_lists) {
  options.group("Front");
  Type<std::string> name{resolver_type().form,
                         [](std::string_view text) { return lower_case(text); }};
  name.form.choices.emplace_back("generic");
  options.on("--front", name, "Put a cache in front; the other flags describe the one behind",
             [this](const std::string& text) {
               is_given_ = true;
               if (text != "generic") resolver_ = resolver_type().parse(text);
             });
  const auto add_size = [&](const std::string& flag, std::vector<uint64_t>& sizes,
                            Type<uint64_t> type, const std::string& help) {
    if (takes_lists)
      return options.list(flag, sizes, std::move(type), help + "; several are swept");
    return options.on(flag, std::move(type), help, [&sizes](uint64_t size) { sizes = {size}; });
  };
  add_size("--front-capacity", capacities_, types::count(1, Capacity::kUnlimited - 1),
           "Entries of each front node (default: unlimited)")
      ->needs("--front");
  add_size("--front-memory", memories_, types::bytes(1),
           "Bytes of each front node, as for --memory")
      ->excludes("--front-capacity")
      ->needs("--front");
  options
      .add("--front-policy", policy_, types::choice(policy_names()),
           "Its eviction policy (default: the resolver's own, or lru)")
      ->needs("--front");
  options
      .add("--front-nodes", nodes_, types::count(1, replay::Model::kMaxNodes),
           "Spread the traffic over so many fronts (default: 1)")
      ->needs("--front");
  options
      .add("--front-routing", routing_, types::enumeration<replay::Routing>(routing_names()),
           "How a lookup finds its front (default: random)")
      ->needs("--front");
  options
      .repeated("--front-set", settings_, types::text("NAME=VALUE"),
                "A setting of the front, as for --set")
      ->needs("--front");
}

std::string FrontFlags::name() const {
  return resolver_ ? resolver_->name() : "generic";
}

std::string FrontFlags::policy() const {
  return policy_.value_or(std::string(resolver_ ? resolver_->profile->policy : "lru"));
}

replay::Model FrontFlags::model_by_settings() const {
  return replay::with_settings(resolver_ ? resolver_->profile->model : replay::Model{},
                               parse_settings("--front-set", settings_, profile()));
}

std::vector<Capacity> FrontFlags::sizes() const {
  std::vector<Capacity> sizes;
  for (const uint64_t entries : without_repeats(capacities_)) sizes.push_back({.limit = entries});
  for (const uint64_t bytes : without_repeats(memories_))
    sizes.push_back({memory_unit_of(profile()), std::min(bytes, Capacity::kUnlimited)});
  if (const std::optional<Capacity> set = model_by_settings().size) {
    if (!sizes.empty())
      throw UsageError("--front-set gives the front's size, and so does another flag");
    sizes.push_back(*set);
  }
  return sizes;
}

std::optional<replay::Model> FrontFlags::model() const {
  if (!is_given_) return std::nullopt;
  replay::Model model = model_by_settings();
  const std::vector<Capacity> given = sizes();
  model.size = given.empty() ? Capacity() : given.front();
  model.policy = cache::policy_named(policy()).name;
  model.nodes = nodes_;
  model.routing = routing_;
  return model;
}

Json FrontFlags::settings() const {
  Json front;
  if (!is_given_) return front;
  const auto one_or_all = [](const std::vector<uint64_t>& sizes) {
    if (sizes.empty()) return Json();
    return sizes.size() == 1 ? Json(sizes.front()) : Json(sizes);
  };
  front["resolver"] = name();
  front["capacity"] = one_or_all(capacities_);
  front["memory"] = one_or_all(memories_);
  front["policy"] = policy();
  front["nodes"] = nodes_;
  front["routing"] = routing_names()[static_cast<size_t>(routing_)];
  front["set"] = settings_;
  return front;
}

}  // namespace dnscachesim::cli
