// Fills each layout with the same answers, and measures its memory and speed.
#pragma once

#include <atomic>
#include <functional>

#include "cache/memory/usage.h"
#include "replay/studies/layouts/answer_set.h"

namespace dnscachesim::replay {

struct StudySettings {
  std::vector<std::string> layouts;
  std::string policy = "lru";
  uint32_t repeats = 5;
  uint64_t lookups = 50'000;  ///< timed in each repeat
  uint64_t seed = 1;          ///< of the order of lookups
  /// Once this is true the study returns what it has.
  const std::atomic<bool>* stop = nullptr;
  /// Hears how many fillings are done.
  std::function<void(uint64_t)> on_progress;
};

/// One figure, measured once in each repeat.
struct Samples {
  std::vector<double> values;

  /// These need a value.
  double median() const;
  /// Half the range, as a share of the median.
  double spread() const;
};

struct LayoutFigures {
  std::string name;
  cache::MemoryUsage memory;
  Samples inserts_per_second;
  Samples lookup_ns;  ///< each is the median of its repeat
  Samples lookup_p99_ns;
};

/// Every filling has a fresh process, and a cache whose capacity is the number of answers. The
/// layouts take turns, so that a slow spell of the machine falls on all of them. `answers` must
/// not be empty.
std::vector<LayoutFigures> study_layouts(AnswerSet& answers, const StudySettings& settings);

}  // namespace dnscachesim::replay
