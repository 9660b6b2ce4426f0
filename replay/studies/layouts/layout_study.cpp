#include "replay/studies/layouts/layout_study.h"

#include <unistd.h>

#include "replay/studies/layouts/answer_check.h"
#include "replay/studies/layouts/child_process.h"
#include "replay/studies/layouts/plugin_process.h"
#include "replay/studies/layouts/trial.h"

namespace dnscachesim::replay {
namespace {

struct LayoutTrial {
  double inserts_per_second = 0;
  LookupTimes lookups;
  cache::MemoryUsage memory;
};

// A trial crosses from the child as these values, followed by the rows of `by_type`.
template <typename Visitor>
void for_each_plain_value(LayoutTrial& trial, Visitor visit) {
  cache::MemoryUsage& memory = trial.memory;
  const auto each = [&](auto&... values) { (visit(values), ...); };
  each(trial.inserts_per_second, trial.lookups, memory.entries, memory.payload_bytes,
       memory.requested_bytes, memory.allocated_bytes, memory.resident_bytes, memory.allocations,
       memory.bytes_ever_allocated, memory.breakdown);
}

std::string_view bytes_of(const auto& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string to_bytes(LayoutTrial trial) {
  std::string bytes;
  const auto put = [&](const auto& value) { bytes += bytes_of(value); };
  for_each_plain_value(trial, put);
  for (const auto& [type, usage] : trial.memory.by_type) {
    put(type);
    put(usage);
  }
  return bytes;
}

LayoutTrial from_bytes(Bytes bytes) {
  const auto take = [&]<typename T>(T& value) {
    value = load_native<T>(bytes.data());
    bytes = bytes.subspan(sizeof value);
  };
  LayoutTrial trial;
  for_each_plain_value(trial, take);
  while (!bytes.empty()) {
    uint16_t type = 0;
    take(type);
    take(trial.memory.by_type[type]);
  }
  return trial;
}

class Study {
 public:
  Study(AnswerSet& answers, const StudySettings& settings)
      : answers_(answers), settings_(settings) {}

  /// Adds a sample of each timing. False if the study was stopped.
  bool repeat_once(LayoutFigures& figures) {
    const Contender& contender = figures.contender;
    const size_t repeat = figures.lookup_ns.values.size();
    if (contender.is_plugin() && repeat == 0) {
      const std::optional<std::string> bytes = weigh_and_check(contender.plugin_path);
      if (!bytes) return false;
      figures.memory = load_native<PluginMemory>(as_bytes(*bytes).data());
    }
    const std::optional<std::string> bytes = contender.is_plugin()
                                                 ? time_plugin(contender.plugin_path, repeat)
                                                 : time_layout(contender.name, repeat);
    if (!bytes) return false;
    LayoutTrial trial = from_bytes(as_bytes(*bytes));
    if (!contender.is_plugin() && repeat == 0) figures.memory = std::move(trial.memory);
    figures.inserts_per_second.values.push_back(trial.inserts_per_second);
    figures.lookup_ns.values.push_back(trial.lookups.median_ns);
    figures.lookup_p99_ns.values.push_back(trial.lookups.p99_ns);
    return true;
  }

 private:
  bool is_stopped() const { return settings_.stop != nullptr && *settings_.stop; }

  LayoutTrial time(auto& cache, size_t repeat) {
    return {time_inserts(cache, answers_),
            time_lookups(cache, answers_, settings_.lookups, settings_.seed + repeat)};
  }

  // Memory is the same in every repeat, so only the first walks the cache to count it.
  std::optional<std::string> time_layout(const std::string& layout, size_t repeat) {
    std::optional<cache::Cache> cache;  // outlives the work: the child ends without emptying it
    const auto work = [&] {
      cache.emplace(cache::layout_named(layout).make(), cache::policy_named(settings_.policy).make,
                    cache::Capacity{.limit = answers_.size()});
      LayoutTrial trial = time(*cache, repeat);
      if (repeat == 0) trial.memory = cache->usage();
      return to_bytes(trial);
    };
    return run_in_child(work, [&] { return is_stopped(); });
  }

  std::optional<std::string> time_plugin(const std::string& path, size_t repeat) {
    return with_plugin([&](Plugin& plugin) {
      plugin.load(path);
      use_fresh_heap();
      plugin.create(answers_.size());
      return to_bytes(time(plugin, repeat));
    });
  }

  // Counting slows a plugin's allocations, so this filling is not timed.
  std::optional<std::string> weigh_and_check(const std::string& path) {
    return with_plugin([&](Plugin& plugin) {
      const PluginMemory memory = fill_and_weigh(plugin, path, answers_);
      check_answers(plugin, answers_);
      plugin.destroy();
      return std::string(bytes_of(memory));
    });
  }

  std::optional<std::string> with_plugin(const std::function<std::string(Plugin&)>& work) {
    return run_with_plugin(work, answers_, settings_.plugin_timeout_seconds,
                           [&] { return is_stopped(); });
  }

  AnswerSet& answers_;
  const StudySettings& settings_;
};

}  // namespace

uint64_t most_entries_that_fit(const cache::LayoutInfo& layout) {
  constexpr uint64_t kSample = 5000;
  cache::Cache cache(layout.make(), cache::policy_named("lru").make, {.limit = kSample});
  time_inserts(cache, *standard_mix(kSample, 1));
  auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  uint64_t taken = cache.allocated_bytes();
  if (!layout.has_heap && bytes > cache::Arena::kMostBytes) {
    bytes = cache::Arena::kMostBytes;
    taken -= cache.usage().breakdown.index;
  }
  return bytes * kSample / taken;
}

LayoutStudy study_layouts(AnswerSet& answers, const StudySettings& settings) {
  Study study(answers, settings);
  LayoutStudy result;
  std::vector<LayoutFigures>& all = result.figures;
  for (const Contender& contender : settings.contenders) all.push_back({contender});
  uint64_t done = 0;
  for (uint32_t repeat = 0; repeat < settings.repeats; ++repeat) {
    for (auto figures = all.begin(); figures != all.end();) {
      try {
        if (!study.repeat_once(*figures)) {
          if (repeat == 0) all.erase(figures, all.end());
          return result;
        }
        ++figures;
      } catch (const std::runtime_error& error) {
        const Contender& failed = figures->contender;
        if (!failed.is_plugin()) {
          throw std::runtime_error("layout " + failed.name + ": " + error.what());
        }
        result.failures.push_back({failed, error.what()});
        figures = all.erase(figures);
      }
      if (settings.on_progress) settings.on_progress(++done);
    }
  }
  return result;
}

}  // namespace dnscachesim::replay
