#include "cli/report/metrics.h"

#include <algorithm>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

using enum Unit;
using enum Better;
using enum Accuracy;

constexpr Metric kMetrics[] = {
    // Settings
    {"settings.memory", "Memory", kBytes},
    {"settings.memory_limits", "Memory limits", kBytes},
    {"settings.history_memory", "History memory", kBytes},
    {"settings.warmup", "Warm-up", kSeconds},
    {"settings.min_ttl", "Least TTL", kSeconds},
    {"settings.max_ttl", "Greatest TTL", kSeconds},
    {"settings.max_negative_ttl", "Greatest negative TTL", kSeconds},
    {"settings.prefetch", "Prefetch", kShare},
    {"settings.prefetch_seconds", "Prefetch window", kSeconds},
    {"settings.serve_stale", "Serve stale", kSeconds},
    {"settings.sweep_interval", "Sweep interval", kSeconds},
    {"settings.fetch_time", "Fetch time", kSeconds},
    {"settings.qname_minimisation", "QNAME minimisation"},
    {"settings.outage", "Outage", kSeconds},
    {"settings.restart", "Restart", kSeconds},
    {"front.memory", "Memory", kBytes},
    {"settings.ecs", "Client subnet"},
    {"settings.sample", "Sample", kShare},
    {"settings.target_hit_rate", "Target hit rate", kShare},
    {"settings.assume_ttl", "Assumed TTL", kSeconds},
    {"settings.traffic", "Traffic", kRatio},
    {"settings.horizon", "Horizon", kSeconds},
    {"settings.process_memory", "Process memory", kBytes},
    {"settings.duration", "Duration", kSeconds},
    {"settings.report_every", "Report interval", kSeconds},
    {"settings.since", "Since", kTime},
    {"settings.since_offset", "Since, from the start", kSeconds},
    {"settings.until", "Until", kTime},
    {"settings.until_offset", "Until, from the start", kSeconds},
    {"settings.overhead", "Overhead", kDecimalBytes},
    {"settings.server_memory", "Server memory", kDecimalBytes},

    // Input
    {"queries", "Queries", kCount},
    {"responses", "Responses", kCount},
    {"skipped", "Skipped", kCount},
    {"distinct_questions", "Distinct questions", kCount},
    {"files", "Files", kCount},
    {"senders", "Senders", kCount},
    {"connections", "Connections", kCount},
    {"dropped_frames", "Dropped frames", kCount},
    {"dropped_packets", "Dropped packets", kCount},
    {"start_time", "Start", kTime},
    {"span_seconds", "Span", kSeconds},
    {"lookups_per_second", "Rate", kPerSecond},
    {"sides", "Responses by side", kCount},
    {"lookups_with_learned_answer", "Answer learned", kCount},
    {"lookups_with_assumed_ttl", "TTL assumed", kCount},
    {"lookups_with_assumed_records", "Records assumed", kCount},
    {"logged_hits", "Hits in the log", kCount},
    {"logged_misses", "Misses in the log", kCount},
    {"questions_seen_once", "Questions seen once", kCount},
    {"ipv6_share", "Over IPv6", kShare},
    {"stream_share", "Over TCP or TLS", kShare},
    {"truncated_share", "Truncated", kShare},
    {"dnssec_ok_share", "With DO", kShare},
    {"ecs_share", "With a client subnet", kShare},
    {"demand.types", "Lookups by type", kCount},
    {"demand.rcodes", "Lookups by response code", kCount},
    {"demand.ttl", "TTL as seen", kSeconds},
    {"demand.response_size", "Response size", kBytes},

    // Lookups
    {"lookups", "Lookups", kCount},
    {"hits", "Hits", kCount, kHigher},
    {"misses", "Misses", kCount, kLower},
    {"hit_rate", "Hit rate", kShare, kHigher},
    {"joined", "Joined a fetch", kCount},
    {"rebuilt", "Rebuilt from RRsets", kCount},
    {"failed", "Failed", kCount, kLower},
    {"miss_causes", "Misses by cause", kCount, kLower},
    {"upstream_fetches", "Upstream fetches", kCount, kLower},
    {"upstream_fetches_per_second", "Fetches", kPerSecond, kLower},
    {"upstream_queries", "Upstream queries", kCount, kLower},
    {"upstream_queries_per_second", "Upstream", kPerSecond, kLower},
    {"observed_queries", "Seen in the input", kCount},
    {"observed_queries_per_second", "Seen in the input", kPerSecond},
    {"assumed_server_lookups", "Assumed, for name servers", kCount},
    {"hit_rate_error", "Error", kShare},
    {"logged_hit_rate", "Hit rate in the log", kShare},
    {"evictions", "Evictions", kCount},
    {"verified_responses", "Responses verified", kCount},

    {"second", "Time from the start", kSeconds},
    {"assumed_ttl", "Assumed TTL", kSeconds},
    {"share", "Share", kShare},
    {"share_of_misses", "Of all misses", kShare},
    {"in_second_half", "Growth in the second half", kRatio},
    {"goal", "Goal", kShare},
    {"reached_hit_rate", "Hit rate reached", kShare},
    {"memory_share", "Share of the memory", kShare},

    // Latency
    {"latency.mean", "Mean latency", kSeconds, kLower},
    {"latency.p50", "Latency, p50", kSeconds, kLower},
    {"latency.p90", "Latency, p90", kSeconds, kLower},
    {"latency.p99", "Latency, p99", kSeconds, kLower},
    {"mean_latency_saved", "Mean latency saved", kSeconds},
    {"latency_before", "Latency before", kSeconds},
    {"seconds", "Wait", kSeconds},
    {"lookups_with_wait", "Lookups timed", kCount},
    {"fetches_seen", "Fetches timed", kCount},

    // What if
    {"prefetches", "Prefetches", kCount},
    {"unused_prefetches", "Prefetches never used", kCount, kLower},
    {"fresh_hits", "Fresh hits", kCount, kHigher},
    {"stale_hits", "Stale hits", kCount},
    {"stale_bytes", "Held for stale answers", kBytes},
    {"served_past_ttl_share", "Served past the TTL", kShare, kLower},
    {"served_changed_share", "Served though changed", kShare, kLower},
    {"hits_gained", "Hits", kCount},
    {"hit_rate_gained", "Hit rate", kPoints},
    {"extra_upstream_fetches", "Extra fetches", kCount},
    {"extra_upstream_queries", "Extra upstream queries", kCount},
    {"extra_bytes", "Extra memory", kBytes},
    {"entries_ratio", "Entries", kRatio},

    // Tiers, outages and restarts
    {"front_hit_rate", "In front", kShare, kHigher},
    {"upstream_queries_avoided_per_second", "Upstream queries avoided", kPerSecond, kHigher},
    {"back_lookups_avoided_per_second", "Lookups kept from the back", kPerSecond, kHigher},
    {"failed_share", "Failed", kShare, kLower},
    {"extra_failed", "Failed from the disruption", kCount, kLower},
    {"hits_lost", "Hits lost", kCount, kLower},
    {"saved_by_serve_stale", "Saved by stale answers", kCount},
    {"recovery_seconds", "Time to recover", kSeconds, kLower},
    {"peak_upstream_queries_per_second", "Peak upstream", kPerSecond, kLower},

    // Nodes
    {"duplicated_entries", "Duplicated entries", kCount, kLower},
    {"load_skew", "Busiest over mean", kRatio, kLower},

    // Memory
    {"capacity", "Capacity", kCount},
    {"recommendation.capacity", "Capacity", kCount, kLower},
    {"entries", "Entries", kCount},
    {"payload_bytes", "Payload", kBytes},
    {"allocated_bytes", "Allocated", kBytes, kLower},
    {"resident_bytes", "Resident", kBytes, kLower, kSampled},
    {"bytes_per_entry", "Bytes per entry", kEntryBytes, kLower},
    {"breakdown", "Allocated by part", kBytes, kLower},
    {"savings.bytes_per_entry", "Saved per entry", kEntryBytes, kHigher},
    {"requested_bytes", "Requested", kBytes, kLower},
    {"memory_limit", "Limit", kBytes},
    {"peak_entries", "Peak of entries", kCount},
    {"modelled_pool_bytes", "Resident (modelled)", kBytes, kLower},
    {"peak_live_entries", "Peak of live entries", kCount},
    {"breakdown_per_entry", "Bytes per entry by part", kEntryBytes, kLower},
    {"against_bytes_per_entry", "Bytes per entry before", kEntryBytes},
    {"modelled_own_bytes", "By its own count", kBytes, kLower},
    {"modelled_cache_bytes", "Resident (modelled)", kBytes, kLower},
    {"modelled_process_bytes", "Whole process", kBytes, kLower},
    {"own_bytes", "Cache, by its own count", kBytes},
    {"process_bytes", "Whole process", kBytes},
    {"hit_rate_gap", "Simulated less real", kPoints},
    {"peak_allocated_bytes", "Peak", kBytes, kLower},
    {"peak_resident_bytes", "Resident at the peak", kBytes, kLower, kSampled},
    {"peak_relaid_bytes", "Peak in the new layout", kDecimalBytes},
    {"peak_trimmed_bytes", "Peak without spare room", kDecimalBytes},
    {"extra_peak_bytes", "Extra memory at the peak", kBytes},
    {"peak_cache_bytes", "Peak of the caches", kBytes, kLower},
    {"peak_process_bytes", "Peak of the process", kBytes, kLower},
    {"full_process_bytes", "Process when full", kBytes, kLower},
    {"idle_process_bytes", "Idle process", kBytes},
    {"limit_bytes", "Limit", kBytes},
    {"usable_bytes", "Usable", kBytes},
    {"history_bytes", "History of keys", kBytes},
    {"fleet_entries", "Entries in the fleet", kCount},
    {"fleet_allocated_bytes", "Allocated across the fleet", kDecimalBytes, kLower},
    {"fleet_bytes", "Saved across the fleet", kDecimalBytes, kHigher},

    // Layouts
    {"payload_bytes_per_entry", "Payload per entry", kEntryBytes},
    {"requested_bytes_per_entry", "Requested per entry", kEntryBytes, kLower},
    {"resident_bytes_per_entry", "Resident per entry", kEntryBytes, kLower, kSampled},
    {"allocations_per_entry", "Allocations per entry", kNone, kLower},
    {"inserts_per_second", "Inserts", kPerSecond, kHigher, kSampled},
    {"lookup_ns", "Lookup", kNanoseconds, kLower, kSampled},
    {"lookup_p99_ns", "Lookup, p99", kNanoseconds, kLower, kSampled},
    {"inserts_per_second_spread", "Spread of inserts", kShare, kNeither, kSampled},
    {"lookup_ns_spread", "Spread of lookups", kShare, kNeither, kSampled},
    {"lookup_p99_ns_spread", "Spread of p99", kShare, kNeither, kSampled},
    {"rounding_bytes_per_entry", "Rounding per entry", kEntryBytes, kLower},
    {"ever_allocated_bytes_per_entry", "Ever allocated per entry", kEntryBytes, kLower},
    {"modelled_resident_bytes_per_entry", "Resident", kEntryBytes},
    {"modelled_own_bytes_per_entry", "By its own count", kEntryBytes},
    {"step_fleet_bytes", "Step, across the fleet", kDecimalBytes},
    {"change.bytes_per_entry", "Change in bytes", kChange},
    {"change.inserts_per_second", "Change in inserts", kChange, kNeither, kSampled},
    {"change.lookup_ns", "Change in lookup time", kChange, kNeither, kSampled},
    {"published.bytes_per_entry", "Published", kEntryBytes},
    {"published.ever_allocated_bytes_per_entry", "Published", kEntryBytes},
    {"published.inserts_per_second", "Published", kPerSecond},
    {"published.lookup_ns", "Published", kNanoseconds},

    // Written captures
    {"sampled_out", "Outside the sample", kCount},
    {"not_anonymized", "Could not be anonymized", kCount},
    {"file_bytes", "File size", kBytes},

    // Fleet
    {"saved_bytes", "Saved", kDecimalBytes, kHigher},
    {"saved_bytes_low", "Low end", kDecimalBytes, kHigher, kSampled},
    {"saved_bytes_high", "High end", kDecimalBytes, kHigher, kSampled},
    {"saved_bytes_when_full", "If caches were full", kDecimalBytes, kHigher},
    {"saved_share", "Share saved", kShare, kHigher},
    {"instances", "Instances", kCount},
    {"entries_when_full", "Entries when full", kCount},
    {"occupancy", "Occupancy", kShare},
    {"before_bytes", "Before", kDecimalBytes},
    {"after_bytes", "After", kDecimalBytes},
    {"overhead_bytes", "Outside the caches", kDecimalBytes},
    {"process_before_bytes", "Resident before", kDecimalBytes, kNeither, kSampled},
    {"process_after_bytes", "Resident after", kDecimalBytes, kNeither, kSampled},
    {"process_saved_share", "Share of resident", kShare, kHigher, kSampled},
    {"fleet.servers", "Servers", kNone},
    {"cost", "Cost", kNone},
    {"input_bytes", "Size", kBytes},
    {"entries_before", "Entries before", kCount},
    {"hit_rate_before", "Hit rate before", kShare},
    {"relaid_bytes", "With the layout alone", kDecimalBytes},
    {"trimmed_bytes", "Without spare room", kDecimalBytes},
    {"entries_after", "Entries after", kCount},
    {"hit_rate_after", "Hit rate after", kShare},
    {"saved_by_layout_bytes", "Saved by layout", kDecimalBytes, kHigher},
    {"saved_by_spare_room_bytes", "Saved in spare room", kDecimalBytes},
    {"saved_by_policy_bytes", "Saved by policy", kDecimalBytes, kHigher},
    {"upstream_avoided_per_second", "Fetches avoided", kPerSecond, kHigher},
    {"upstream_avoided_share", "Share of fetches", kShare, kHigher},
};

const Metric* own_row(std::string_view path) {
  while (true) {
    const Metric* row = std::ranges::find(kMetrics, path, &Metric::key);
    if (row != std::end(kMetrics)) return row;
    const size_t dot = path.find('.');
    if (dot == std::string_view::npos) return nullptr;
    path.remove_prefix(dot + 1);
  }
}

}  // namespace

std::span<const Metric> metrics() {
  return kMetrics;
}

const Metric* find_metric(std::string_view path) {
  if (const Metric* row = own_row(path)) return row;
  const size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? nullptr : own_row(path.substr(0, dot));
}

std::string label_of(std::string_view path) {
  if (const Metric* row = own_row(path)) return std::string(row->label);
  return capitalized(in_words(std::string(path.substr(path.rfind('.') + 1))));
}

Unit unit_of(std::string_view path) {
  const Metric* row = find_metric(path);
  return row != nullptr ? row->unit : kNone;
}

}  // namespace dnscachesim::cli
