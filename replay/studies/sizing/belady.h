// Belady's MIN (1966), which sees the future and knows about expiry. It admits every entry, and
// evicts first those that will expire unused, then the one whose next use is furthest away.
#pragma once

#include <functional>

#include "cache/policy/policy.h"
#include "replay/studies/sizing/step_log.h"

namespace dnscachesim::replay {

constexpr std::string_view kBelady = "belady";

/// The next step that needs the same entry.
struct NextUse {
  static constexpr uint32_t kNever = ~uint32_t{0};

  uint32_t position = kNever;
  uint32_t second = 0;
};

/// One for each step of the log.
std::vector<NextUse> next_uses(const StepLog& log);

/// `next_use` answers for the step at work. An entry can be served `stale_window` past its expiry.
std::unique_ptr<cache::Policy> make_belady(cache::Entries& entries,
                                           std::function<NextUse()> next_use,
                                           uint32_t stale_window);

}  // namespace dnscachesim::replay
