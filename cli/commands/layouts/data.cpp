#include "cli/commands/layouts/report.h"

#include <fmt/format.h>

#include "cache/layout/layout.h"

namespace dnscachesim::cli {
namespace {

// What Cloudflare reported in August 2026 for the two ends of the ladder.
struct Published {
  std::string_view layout;
  double bytes_per_entry;
  double ever_allocated_bytes_per_entry;
  double inserts_per_second;
  double lookup_ns;
};
constexpr Published kPublished[] = {{"baseline", 953, 1100, 625'000, 828},
                                    {"wire-records", 420, 461, 893'000, 670}};

void record_parts(const cache::MemoryUsage& memory, Json& row) {
  for (const auto& [name, bytes] : memory.breakdown.parts()) {
    row["breakdown_per_entry"][name] = memory.per_entry(bytes);
  }
  for (const auto& [type, usage] : memory.by_type) {
    Json& item = row["by_type"][wire::type_to_text(type)];
    const auto entries = static_cast<double>(usage.entries);
    item["entries"] = usage.entries;
    item["payload_bytes_per_entry"] = static_cast<double>(usage.payload_bytes) / entries;
    item["bytes_per_entry"] = static_cast<double>(usage.allocated_bytes) / entries;
  }
}

void record_memory(const cache::MemoryUsage& memory, Json& row) {
  row["entries"] = memory.entries;
  row["payload_bytes_per_entry"] = memory.per_entry(memory.payload_bytes);
  row["requested_bytes_per_entry"] = memory.per_entry(memory.requested_bytes);
  row["bytes_per_entry"] = memory.per_entry(memory.allocated_bytes);
  row["resident_bytes_per_entry"] = memory.per_entry(memory.resident_bytes);
  row["rounding_bytes_per_entry"] = memory.per_entry(memory.breakdown.rounding);
  row["allocations_per_entry"] = memory.per_entry(memory.allocations);
  row["ever_allocated_bytes_per_entry"] = memory.per_entry(memory.bytes_ever_allocated);
}

// What could not be measured is null.
void record_memory(const replay::PluginMemory& memory, Json& row) {
  const auto per_entry = [&](uint64_t total) {
    return Json(static_cast<double>(total) / static_cast<double>(memory.entries));
  };
  const auto& heap = memory.heap;
  row["entries"] = memory.entries;
  row["payload_bytes_per_entry"] = per_entry(memory.payload_bytes);
  row["requested_bytes_per_entry"] = {};
  row["bytes_per_entry"] = heap ? per_entry(heap->allocated_bytes) : Json();
  row["resident_bytes_per_entry"] = per_entry(memory.resident_bytes);
  row["rounding_bytes_per_entry"] = {};
  row["allocations_per_entry"] = heap ? per_entry(heap->allocations) : Json();
  row["ever_allocated_bytes_per_entry"] = heap ? per_entry(heap->bytes_ever_allocated) : Json();
}

Warning uncounted_memory(const std::string& plugin, const replay::PluginMemory& memory) {
  return {"plugin_memory_uncounted",
          fmt::format("plugin {} has {} of its {} from outside malloc or from another thread, so "
                      "its allocated bytes and allocations are unknown; use its resident bytes",
                      plugin, show(memory.uncounted_bytes, Unit::kBytes),
                      show(memory.resident_bytes, Unit::kBytes))};
}

void record_samples(const std::string& key, const replay::Samples& samples, Json& row) {
  row[key] = samples.median();
  row[key + "_samples"] = samples.values;
  row[key + "_spread"] = samples.values.size() > 1 ? Json(samples.spread()) : Json();
}

void record_change(const Json& before, Json& row) {
  Json& change = row["change"];
  change["from"] = value_at(before, "name");
  for (const char* key : {"bytes_per_entry", "inserts_per_second", "lookup_ns"}) {
    const bool is_known = value_at(row, key).is_number() && value_at(before, key).is_number();
    change[key] = is_known ? Json(number_at(row, key) / number_at(before, key) - 1) : Json();
  }
}

Json bytes_saved(const Json& from, const Json& to, uint64_t entries) {
  if (value_at(from, "bytes_per_entry").is_null() || value_at(to, "bytes_per_entry").is_null())
    return {};
  return (number_at(from, "bytes_per_entry") - number_at(to, "bytes_per_entry")) *
         static_cast<double>(entries);
}

void record_published(std::string_view layout, Json& row) {
  const Published* figures = std::ranges::find(kPublished, layout, &Published::layout);
  if (figures == std::end(kPublished)) return;
  Json& published = row["published"];
  published["bytes_per_entry"] = figures->bytes_per_entry;
  published["ever_allocated_bytes_per_entry"] = figures->ever_allocated_bytes_per_entry;
  published["inserts_per_second"] = figures->inserts_per_second;
  published["lookup_ns"] = figures->lookup_ns;
}

}  // namespace

void record_resolvers(const std::vector<replay::ResolverFootprint>& footprints, Report& report) {
  Json& rows = report["resolvers"] = Json::array();
  for (const replay::ResolverFootprint& footprint : footprints) {
    Json& row = rows.emplace_back();
    row["name"] = footprint.profile->name;
    row["version"] = footprint.profile->checked_version;
    row["modelled_resident_bytes_per_entry"] = footprint.resident;
    row["modelled_own_bytes_per_entry"] = footprint.reported;
  }
}

void record_failures(const std::vector<replay::PluginFailure>& failures, Report& report) {
  for (const auto& [plugin, cause] : failures) {
    Json& row = report["failed_plugins"].emplace_back();
    row["name"] = plugin.name;
    row["plugin"] = plugin.plugin_path;
    row["error"] = fmt::format("plugin {} ({}) {}", plugin.name, plugin.plugin_path, cause);
  }
}

void record_layouts(const std::vector<replay::LayoutFigures>& layouts,
                    std::optional<uint64_t> fleet_entries, Report& report) {
  Json& rows = report["layouts"] = Json::array();
  for (const replay::LayoutFigures& layout : layouts) {
    Json row;
    const auto& [name, plugin_path] = layout.contender;
    row["name"] = name;
    if (const auto* memory = std::get_if<replay::PluginMemory>(&layout.memory)) {
      row["summary"] = "The plugin " + plugin_path;
      row["plugin"] = plugin_path;
      if (!memory->heap) report.warn(uncounted_memory(name, *memory));
    } else {
      row["summary"] = cache::layout_named(name).summary;
    }
    std::visit([&](const auto& memory) { record_memory(memory, row); }, layout.memory);
    record_samples("inserts_per_second", layout.inserts_per_second, row);
    record_samples("lookup_ns", layout.lookup_ns, row);
    record_samples("lookup_p99_ns", layout.lookup_p99_ns, row);
    if (!rows.empty()) record_change(rows.back(), row);
    if (!rows.empty() && fleet_entries) {
      row["step_fleet_bytes"] = bytes_saved(rows.back(), row, *fleet_entries);
      row["fleet_bytes"] = bytes_saved(rows.front(), row, *fleet_entries);
    }
    if (const auto* own = std::get_if<cache::MemoryUsage>(&layout.memory)) record_parts(*own, row);
    record_published(name, row);
    rows.push_back(std::move(row));
  }
}

}  // namespace dnscachesim::cli
