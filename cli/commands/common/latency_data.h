// What clients waited, and where the fetch times came from, as report data.
#pragma once

#include "cli/report/report.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/stats.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::cli {

constexpr const char* kInstantFetchesText =
    "Latency is 0, since fetches take no time (see --fetch-time).";

Json latency_data(const replay::Latency& latency);

/// The bands that hold any lookups, so that a fleet's percentiles can be made of saved results.
Json waits_data(const replay::Waits& waits);
/// Null gives none. Throws if `data` is anything else that `waits_data` did not make.
replay::Waits read_waits(const Json& data);

Json fetch_time_data(const replay::FetchTime& setting, const replay::TimingCounts& timing);
/// Whether a report's fetches took any time, by its `fetch_time`.
bool takes_time(const Json& data);
Note fetch_time_note(const Json& data);

/// Such as `a mean latency of 43 ms (p90 132 ms)`. It names the `failed` lookups, if any.
std::string latency_text(const Json& latency, const Json& failed = {});

}  // namespace dnscachesim::cli
