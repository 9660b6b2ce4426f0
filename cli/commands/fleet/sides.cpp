#include "cli/commands/fleet/sides.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/model_flags.h"
#include "cli/options/suggest.h"
#include "cli/report/saved_result.h"

namespace dnscachesim::cli {
namespace {

using replay::Footprint;
using replay::Memory;

/// A bare number may have a fraction, as a mean over entries does.
std::optional<double> stated_bytes(const std::string& text) try {
  const bool is_bare = text.find_first_not_of("0123456789.") == std::string::npos;
  return is_bare ? parse_number(text) : static_cast<double>(parse_bytes(text));
} catch (const UsageError&) {
  return std::nullopt;
}

const replay::Profile* resolver_called(const std::string& text) try {
  return replay::choose_profile(lower_case(text)).profile;
} catch (const std::invalid_argument&) {
  return nullptr;
}

Memory per_entry_in(const Json& figures) {
  const Json& allocated = value_at(figures, "bytes_per_entry");
  const Json& resident = value_at(figures, "resident_bytes_per_entry");
  return {allocated.is_number() ? allocated.get<double>() : 0,
          resident.is_number() ? std::optional(resident.get<double>()) : std::nullopt};
}

// The last row, except that a run of all layouts stands for the default one.
const Json& row_after(const Json& rows) {
  const auto name_of = [](const Json& row) { return show(value_at(row, "name")); };
  if (!std::ranges::equal(rows, layout_names(), {}, name_of)) return rows.back();
  return *std::ranges::find(rows, "packed", name_of);
}

Footprint saved_footprint(const std::string& path, Side side) {
  const Json data = read_result(path);
  std::string layout = show(value_at(data, "settings.layout"));
  Memory per_entry = per_entry_in(value_at(data, "memory"));
  if (const Json& rows = value_at(data, "layouts"); rows.is_array() && !rows.empty()) {
    const Json& row = side == Side::kFrom ? rows.front() : row_after(rows);
    layout = show(value_at(row, "name"));
    per_entry = per_entry_in(row);
  } else if (is_site_document(data)) {
    const SiteResult site = read_site_result(data, path);
    const SideMemory& memory = side == Side::kFrom ? site.from : site.to;
    layout = memory.name;
    const uint64_t entries = side == Side::kFrom ? site.service.entries : site.entries_after();
    per_entry = memory.bytes.times(1 / static_cast<double>(entries));
  } else if (const Json& best = value_at(data, "recommendation");
             value_at(best, "allocated_bytes").is_number() &&
             value_at(best, "entries").is_number()) {
    per_entry = {number_at(best, "allocated_bytes") / number_at(best, "entries")};
  }
  if (!std::isnormal(per_entry.allocated) || per_entry.allocated < 0) {
    throw std::runtime_error(fmt::format(
        "{}: it gives no bytes per entry; use a result of replay, size or layouts", path));
  }
  return {.name = fmt::format("{} in {}", layout, path.substr(path.rfind('/') + 1)),
          .per_entry = per_entry};
}

}  // namespace

Footprint parse_footprint(const std::string& text, Side side) {
  const char* const option = side == Side::kFrom ? "--from" : "--to";
  if (const std::string name = lower_case(text); cache::is_layout_name(name))
    return {name, &cache::layout_named(name)};
  if (const std::optional<double> bytes = stated_bytes(text)) {
    if (*bytes < 1) throw UsageError(fmt::format("{}: an entry takes at least one byte", option));
    return {.name = fmt::format("{:g} B", *bytes), .per_entry = {*bytes}};
  }
  if (access(text.c_str(), F_OK) == 0) return saved_footprint(text, side);
  if (const replay::Profile* profile = resolver_called(text)) {
    if (!profile->model.sizes)
      throw UsageError(fmt::format("{}: {} has no model of its memory", option, profile->name));
    return replay::resolver_footprint(*profile);
  }
  std::vector<std::string> names = layout_names();
  std::ranges::copy(replay::profile_names(), std::back_inserter(names));
  throw UsageError(fmt::format("{}: '{}' is not bytes, a layout, a resolver or a file{}", option,
                               text, suggestion(text, names)));
}

}  // namespace dnscachesim::cli
