#include "replay/resolver/profiles/rules.h"

#include <fmt/format.h>

namespace dnscachesim::replay {
namespace {

std::string seconds(uint32_t count) {
  return fmt::format("{} s", count);
}

std::string on_or_off(bool is_on) {
  return is_on ? "on" : "off";
}

std::string prefetch(const Model& model) {
  const cache::PrefetchRule& rule = model.prefetch;
  if (!rule.is_on()) return "off";
  return fmt::format("in the last {}{}{} of a TTL{}",
                     rule.share > 0 ? fmt::format("{:g}%", 100 * rule.share) : "",
                     rule.share > 0 && rule.seconds > 0 ? " and " : "",
                     rule.seconds > 0 ? seconds(rule.seconds) : "",
                     rule.min_lifetime > 0 ? " from " + seconds(rule.min_lifetime) : "");
}

std::string serve_stale(const Model& model) {
  if (model.stale_window >= kLongestTtl) return "for ever";
  return model.stale_window == 0 ? "off" : "for " + seconds(model.stale_window);
}

std::string client_subnet(const Model& model) {
  using Mode = cache::EcsRule::Mode;
  const cache::EcsRule& rule = model.key.ecs;
  if (rule.mode == Mode::kOff) return "off";
  if (rule.mode == Mode::kPrefix)
    return fmt::format("by /{} and /{}", rule.ipv4_prefix, rule.ipv6_prefix);
  return rule.mode == Mode::kScope ? "by scope" : "by source";
}

std::string packet_cache(const Model& model) {
  if (!model.packet_cache) return "off";
  const cache::TtlLimits& ttl = model.packet_cache->ttl;
  return fmt::format("{} s for answers, {} s for denials and {} s for failures", ttl.max,
                     ttl.max_negative, ttl.servfail);
}

std::string retries(const Model& model) {
  const RetryRules& rules = model.retries;
  return fmt::format("{} waiting, discarded after {} ms, servers blocked for {} s",
                     rules.most_waiting, rules.discards_after / std::chrono::milliseconds(1),
                     rules.blocks_for / std::chrono::seconds(1));
}

template <bool RecursionRules::*kRule>
std::string in_recursion(const Model& model) {
  return model.recursion ? on_or_off((*model.recursion).*kRule) : "";
}

struct Row {
  Rule rule;
  std::string_view name;
  std::string (*text)(const Model& model);  // empty if the model has no use for the rule
};

// Where limits on TTLs conflict, the upper one wins.
constexpr Row kRows[] = {
    {Rule::kMinTtl, "the minimum TTL",
     [](const Model& model) { return seconds(std::min(model.ttl.min, model.ttl.max)); }},
    {Rule::kMaxTtl, "the maximum TTL", [](const Model& model) { return seconds(model.ttl.max); }},
    {Rule::kMinNegativeTtl, "the minimum negative TTL",
     [](const Model& model) {
       return seconds(std::min(model.ttl.min_negative, model.ttl.max_negative));
     }},
    {Rule::kMaxNegativeTtl, "the maximum negative TTL",
     [](const Model& model) { return seconds(model.ttl.max_negative); }},
    {Rule::kServfailTtl, "the TTL of SERVFAIL",
     [](const Model& model) { return seconds(model.ttl.servfail); }},
    {Rule::kPrefetch, "prefetch", prefetch},
    {Rule::kServeStale, "serve-stale", serve_stale},
    {Rule::kStaleTtl, "the TTL of stale answers",
     [](const Model& model) { return seconds(model.stale_ttl); }},
    {Rule::kClientSubnet, "splitting by client subnet", client_subnet},
    {Rule::kSweeping, "the removal of expired entries",
     [](const Model& model) {
       return model.sweep_interval == 0 ? "off" : "every " + seconds(model.sweep_interval);
     }},
    {Rule::kPacketCache, "the packet cache", packet_cache},
    {Rule::kRecursion, "forwarding",
     [](const Model& model) { return on_or_off(!model.recursion); }},
    {Rule::kMinimisation, "QNAME minimisation", in_recursion<&RecursionRules::minimises>},
    {Rule::kRootDenials, "trust in the root's denials",
     in_recursion<&RecursionRules::root_denial_covers_tld>},
    {Rule::kThreads, "the number of threads",
     [](const Model& model) { return std::to_string(model.retries.threads); }},
    {Rule::kRetries, "the handling of fetches that wait", retries},
};

}  // namespace

std::vector<RuleDifference> differing_rules(const Model& first, const Model& second) {
  std::vector<RuleDifference> differences;
  for (const Row& row : kRows) {
    RuleDifference both{row.rule, row.name, row.text(first), row.text(second)};
    if (both.first != both.second && !both.first.empty() && !both.second.empty())
      differences.push_back(std::move(both));
  }
  return differences;
}

}  // namespace dnscachesim::replay
