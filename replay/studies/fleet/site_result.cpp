#include "replay/studies/fleet/site_result.h"

#include <fmt/format.h>

#include <cmath>

namespace dnscachesim::replay {
namespace {

SideMemory side_from(SiteResult& saved, const Footprint& wanted, StandardMixCosts& mix) {
  const auto entries = static_cast<double>(saved.service.entries);
  const auto side_with = [&](std::string basis, const Memory& per_entry) -> SideMemory {
    return {wanted.name, std::move(basis), per_entry.times(entries),
            per_entry.times(static_cast<double>(saved.service.peak_entries))};
  };
  if (wanted.resolver != nullptr && saved.from.name == wanted.name) return saved.from;
  if (wanted.resolver != nullptr) {
    saved.warnings.push_back(
        {"layout_estimated",
         fmt::format("its saved result has no figure for {}, which is modelled on the standard "
                     "mix; to model it on the site's traffic, give the capture",
                     wanted.name)});
  }
  if (wanted.layout == nullptr) return side_with(wanted.basis(), wanted.per_entry);
  for (const SideMemory* side : {&saved.to, &saved.from}) {
    if (side->name == wanted.name) return *side;
  }
  const SideMemory& known = cache::is_layout_name(saved.to.name) ? saved.to : saved.from;
  double bytes = mix.per_entry(*wanted.layout).allocated;
  if (cache::is_layout_name(known.name) && entries > 0)
    bytes *=
        known.bytes.allocated / entries / mix.per_entry(cache::layout_named(known.name)).allocated;
  saved.warnings.push_back(
      {"layout_estimated",
       fmt::format("its saved result has no figure for {0}, which is estimated by way of the "
                   "standard mix; to measure it, give the capture, or replay with --against {0}",
                   wanted.name)});
  SideMemory side = side_with("estimated", {bytes});
  side.bytes.allocated = std::round(side.bytes.allocated);
  return side;
}

bool is_same(const SideMemory& a, const SideMemory& b) {
  return a.name == b.name && std::round(a.bytes.allocated) == std::round(b.bytes.allocated);
}

}  // namespace

SiteResult SiteResult::at_peak() const {
  SiteResult peak = *this;
  peak.service.entries = service.peak_entries;
  peak.room = std::max(room, static_cast<double>(service.peak_entries));
  peak.from.bytes = from.peak;
  peak.to.bytes = to.peak;
  if (peak.grown) peak.grown->service.entries = peak.grown->service.peak_entries;
  if (auto& change = peak.policy_change) {
    change->service.entries = change->service.peak_entries;
    change->relaid_bytes = change->peak_relaid_bytes;
    change->trimmed_bytes = change->peak_trimmed_bytes;
  }
  return peak;
}

const Memory& StandardMixCosts::per_entry(const cache::LayoutInfo& layout) {
  if (!measured_.contains(&layout)) measured_[&layout] = measure_on_standard_mix(layout, policy_);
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

}  // namespace dnscachesim::replay
