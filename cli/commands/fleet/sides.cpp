#include "cli/commands/fleet/sides.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/model_flags.h"
#include "cli/options/suggest.h"
#include "cli/report/json.h"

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

Memory per_entry_in(const Value& figures) {
  const Value& allocated = figures.at("bytes_per_entry");
  const Value& resident = figures.at("resident_bytes_per_entry");
  return {allocated.is_number() ? allocated.number() : 0,
          resident.is_number() ? std::optional(resident.number()) : std::nullopt};
}

Footprint saved_footprint(const std::string& path, Side side) {
  const Value data = read_result(path);
  std::string layout = show(data.at("settings.layout"));
  Memory per_entry = per_entry_in(data.at("memory"));
  if (const auto& rows = data.at("layouts").members(); !rows.empty()) {
    const Value& row = (side == Side::kFrom ? rows.front() : rows.back()).value;
    layout = show(row.at("name"));
    per_entry = per_entry_in(row);
  } else if (is_site_document(data)) {
    const SiteResult site = read_site_result(data, path);
    const SideMemory& memory = side == Side::kFrom ? site.from : site.to;
    layout = memory.name;
    per_entry = memory.bytes.times(1 / static_cast<double>(site.service.entries));
  } else if (const Value& best = data.at("recommendation");
             best.at("allocated_bytes").is_number() && best.at("entries").is_number()) {
    per_entry = {best.at("allocated_bytes").number() / best.at("entries").number()};
  }
  if (!std::isnormal(per_entry.allocated) || per_entry.allocated < 0) {
    throw std::runtime_error(fmt::format(
        "{}: it gives no bytes per entry; use a result of replay, size or layouts", path));
  }
  return {.name = fmt::format("{} in {}", layout, path.substr(path.rfind('/') + 1)),
          .per_entry = per_entry};
}

bool is_layout(const std::string& name) {
  return std::ranges::count(layout_names(), name) > 0;
}

SideMemory side_from(SiteResult& saved, const Footprint& wanted, StandardMixCosts& mix) {
  const auto entries = static_cast<double>(saved.service.entries);
  if (wanted.layout == nullptr) return {wanted.name, "stated", wanted.per_entry.times(entries)};
  for (const SideMemory* side : {&saved.to, &saved.from}) {
    if (side->name == wanted.name) return *side;
  }
  const SideMemory& known = is_layout(saved.to.name) ? saved.to : saved.from;
  double bytes = mix.per_entry(*wanted.layout).allocated * entries;
  if (is_layout(known.name) && entries > 0)
    bytes *=
        known.bytes.allocated / entries / mix.per_entry(cache::layout_named(known.name)).allocated;
  saved.warnings.push_back(
      {"layout_estimated",
       fmt::format("its saved result has no figure for {0}, which is estimated by way of the "
                   "standard mix; to measure it, give the capture, or replay with --against {0}",
                   wanted.name)});
  return {wanted.name, "estimated", {std::round(bytes)}};
}

bool is_same(const SideMemory& a, const SideMemory& b) {
  return a.name == b.name && std::round(a.bytes.allocated) == std::round(b.bytes.allocated);
}

}  // namespace

Footprint parse_footprint(const std::string& text, Side side) {
  const char* const option = side == Side::kFrom ? "--from" : "--to";
  if (const std::string name = lower_case(text); is_layout(name))
    return {name, &cache::layout_named(name)};
  if (const std::optional<double> bytes = stated_bytes(text)) {
    if (*bytes < 1) throw UsageError(fmt::format("{}: an entry takes at least one byte", option));
    return {.name = fmt::format("{:g} B", *bytes), .per_entry = {*bytes}};
  }
  if (access(text.c_str(), F_OK) == 0) return saved_footprint(text, side);
  throw UsageError(fmt::format("{}: '{}' is not bytes, a layout's name or a file{}", option, text,
                               suggestion(text, layout_names())));
}

const Memory& StandardMixCosts::per_entry(const cache::LayoutInfo& layout) {
  if (!measured_.contains(&layout))
    measured_[&layout] = replay::measure_on_standard_mix(layout, policy_);
  return measured_[&layout];
}

SiteResult with_sides(SiteResult saved, const Footprint& from, const Footprint& to,
                      StandardMixCosts& mix) {
  SideMemory new_from = side_from(saved, from, mix);
  SideMemory new_to = side_from(saved, to, mix);
  if (!is_same(new_from, saved.from) || !is_same(new_to, saved.to)) saved.grown.reset();
  saved.from = std::move(new_from);
  saved.to = std::move(new_to);
  return saved;
}

}  // namespace dnscachesim::cli
