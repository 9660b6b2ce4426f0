#include "replay/studies/layouts/layout_study.h"

#include "replay/studies/layouts/child_process.h"
#include "replay/studies/layouts/trial.h"

namespace dnscachesim::replay {
namespace {

struct Trial {
  double inserts_per_second = 0;
  LookupTimes lookups;
  cache::MemoryUsage memory;
};

// A trial crosses from the child as these values, followed by the rows of `by_type`.
template <typename Visitor>
void for_each_plain_value(Trial& trial, Visitor visit) {
  cache::MemoryUsage& memory = trial.memory;
  const auto each = [&](auto&... values) { (visit(values), ...); };
  each(trial.inserts_per_second, trial.lookups, memory.entries, memory.payload_bytes,
       memory.requested_bytes, memory.allocated_bytes, memory.resident_bytes, memory.allocations,
       memory.bytes_ever_allocated, memory.breakdown);
}

std::string to_bytes(Trial trial) {
  std::string bytes;
  const auto put = [&](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for_each_plain_value(trial, put);
  for (const auto& [type, usage] : trial.memory.by_type) {
    put(type);
    put(usage);
  }
  return bytes;
}

Trial from_bytes(Bytes bytes) {
  const auto take = [&]<typename T>(T& value) {
    value = load_native<T>(bytes.data());
    bytes = bytes.subspan(sizeof value);
  };
  Trial trial;
  for_each_plain_value(trial, take);
  while (!bytes.empty()) {
    uint16_t type = 0;
    take(type);
    take(trial.memory.by_type[type]);
  }
  return trial;
}

// Memory is the same in every repeat, so only the first walks the cache to count it.
std::optional<Trial> run_trial(const std::string& layout, uint32_t repeat, AnswerSet& answers,
                               const StudySettings& settings) {
  std::optional<cache::Cache> cache;  // outlives the work: the child ends without emptying it
  const auto work = [&] {
    cache.emplace(cache::layout_named(layout).make(), cache::policy_named(settings.policy).make,
                  cache::Capacity{.limit = answers.size()});
    Trial trial{.inserts_per_second = time_inserts(*cache, answers)};
    trial.lookups = time_lookups(*cache, answers, settings.lookups, settings.seed + repeat);
    if (repeat == 0) trial.memory = cache->usage();
    return to_bytes(trial);
  };
  const std::optional<std::string> bytes = run_in_child("layout " + layout, work, settings.stop);
  return bytes ? std::optional(from_bytes(as_bytes(*bytes))) : std::nullopt;
}

}  // namespace

double Samples::median() const {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double Samples::spread() const {
  const auto [least, most] = std::ranges::minmax(values);
  return (most - least) / 2 / median();
}

std::vector<LayoutFigures> study_layouts(AnswerSet& answers, const StudySettings& settings) {
  std::vector<LayoutFigures> all;
  uint64_t done = 0;
  for (uint32_t repeat = 0; repeat < settings.repeats; ++repeat) {
    for (size_t i = 0; i < settings.layouts.size(); ++i) {
      std::optional<Trial> trial = run_trial(settings.layouts[i], repeat, answers, settings);
      if (!trial) return all;
      if (repeat == 0) all.push_back({settings.layouts[i], std::move(trial->memory)});
      all[i].inserts_per_second.values.push_back(trial->inserts_per_second);
      all[i].lookup_ns.values.push_back(trial->lookups.median_ns);
      all[i].lookup_p99_ns.values.push_back(trial->lookups.p99_ns);
      if (settings.on_progress) settings.on_progress(++done);
    }
  }
  return all;
}

}  // namespace dnscachesim::replay
