// The rules in which a run may depart from a profile, in words.
#pragma once

#include <string>

#include "replay/resolver/model/model.h"

namespace dnscachesim::replay {

enum class Rule : uint8_t {
  kMinTtl,
  kMaxTtl,
  kMinNegativeTtl,
  kMaxNegativeTtl,
  kServfailTtl,
  kPrefetch,
  kServeStale,
  kStaleTtl,
  kClientSubnet,
  kSweeping,
  kPacketCache,
  kRecursion,
  kMinimisation,
  kRootDenials,
  kThreads,
  kRetries,
};

struct RuleDifference {
  Rule rule;
  std::string_view name;  ///< such as `prefetch`
  std::string first;      ///< such as `off`
  std::string second;
};

/// Sizes are no rules, and nor is a rule compared that one of the two has no use for.
std::vector<RuleDifference> differing_rules(const Model& first, const Model& second);

}  // namespace dnscachesim::replay
