// Fills each layout and plugin with the same answers, and measures its memory and speed.
#pragma once

#include <atomic>
#include <functional>
#include <variant>

#include "cache/layout/layout.h"
#include "replay/studies/comparison/samples.h"
#include "replay/studies/layouts/answer_set.h"
#include "replay/studies/layouts/plugin_memory.h"

namespace dnscachesim::replay {

/// One of our layouts, or a plugin.
struct Contender {
  std::string name;
  std::string plugin_path;  ///< empty for a layout

  bool is_plugin() const { return !plugin_path.empty(); }
};

struct StudySettings {
  std::vector<Contender> contenders;
  std::string policy = "lru";
  uint32_t repeats = 5;
  uint64_t lookups = 50'000;             ///< timed in each repeat
  uint64_t seed = 1;                     ///< of the order of lookups
  uint32_t plugin_timeout_seconds = 10;  ///< for any one call
  /// Once this is true the study returns what it has.
  const std::atomic<bool>* stop = nullptr;
  /// Hears how many fillings are done.
  std::function<void(uint64_t)> on_progress;
};

struct LayoutFigures {
  Contender contender;
  std::variant<cache::MemoryUsage, PluginMemory> memory;
  Samples inserts_per_second;
  Samples lookup_ns;  ///< each is the median of its repeat
  Samples lookup_p99_ns;
};

struct PluginFailure {
  Contender plugin;
  std::string cause;  ///< follows the plugin's name in a sentence
};

struct LayoutStudy {
  std::vector<LayoutFigures> figures;
  std::vector<PluginFailure> failures;  ///< these have no figures
};

/// Every filling has a fresh process, and a cache whose capacity is the number of answers. The
/// contenders take turns, so that a slow spell of the machine falls on all of them. `answers` must
/// not be empty.
LayoutStudy study_layouts(AnswerSet& answers, const StudySettings& settings);

/// Of the standard mix, in the machine's memory and in one cache. Estimated from a few.
uint64_t most_entries_that_fit(const cache::LayoutInfo& layout);

}  // namespace dnscachesim::replay
