#include "cli/setup/counters/counters.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/setup/counters/samples.h"

namespace dnscachesim::cli {
namespace {

using Selectors = std::vector<std::string_view>;

// Each figure is the sum of those of its selectors that are there. The hit rates are those that the
// profiles' `counter` names.
struct Source {
  std::string_view resolver;
  std::string_view name;
  Selectors lookups;
  Selectors hits;
  Selectors recursions;  // in place of hits: all other lookups are hits
  Selectors own_bytes;
  Selectors resident_bytes;
  Selectors seconds;
  Selectors start_time;
  Selectors prefetches;
  Selectors stale_hits;
  // A counter of hits is printed even at 0, so a file without it is cut short.
  bool prints_zeros = true;
  std::string_view bias;
};

// An exporter's `process_resident_memory_bytes` is its own, and not the resolver's.
std::vector<Source> sources() {
  return {
      {.resolver = "unbound",
       .name = "unbound-control stats",
       .lookups = {"total.num.queries"},
       .hits = {"total.num.cachehits", "num.query.subnet_cache"},
       .own_bytes = {"mem.cache.message", "mem.cache.rrset"},
       .seconds = {"time.elapsed"},
       .prefetches = {"total.num.prefetch"},
       .stale_hits = {"total.num.expired"}},
      {.resolver = "unbound",
       .name = "unbound_exporter",
       .lookups = {"unbound_queries_total"},
       .hits = {"unbound_cache_hits_total", "unbound_query_subnet_cache_total"},
       .own_bytes = {R"(unbound_memory_caches_bytes{cache="message")",
                     R"(unbound_memory_caches_bytes{cache="rrset")"},
       .seconds = {"unbound_time_up_seconds_total"},
       .prefetches = {"unbound_prefetches_total"},
       .stale_hits = {"unbound_expired_total"}},
      {.resolver = "bind",
       .name = "rndc stats",
       .lookups = {"Name Server Statistics/IPv4 requests received",
                   "Name Server Statistics/IPv6 requests received"},
       .recursions = {"Name Server Statistics/queries caused recursion"},
       .own_bytes = {"Cache Statistics/cache tree memory in use",
                     "Cache Statistics/cache heap memory in use"},
       .prints_zeros = false},
      {.resolver = "bind",
       .name = "bind_exporter",
       .lookups = {"bind_incoming_requests_total"},
       .recursions = {"bind_query_recursions_total"},
       .resident_bytes = {"bind_process_resident_memory_bytes"},
       .start_time = {"bind_boot_time_seconds"},
       .prints_zeros = false},
      {.resolver = "pdns",
       .name = "rec_control get-all",
       .lookups = {"questions"},
       .hits = {"packetcache-hits", "cache-hits"},
       .own_bytes = {"packetcache-bytes", "cache-bytes"},
       .resident_bytes = {"real-memory-usage"},
       .seconds = {"uptime"}},
      {.resolver = "pdns",
       .name = "Prometheus",
       .lookups = {"pdns_recursor_questions"},
       .hits = {"pdns_recursor_packetcache_hits", "pdns_recursor_cache_hits"},
       .own_bytes = {"pdns_recursor_packetcache_bytes", "pdns_recursor_cache_bytes"},
       .resident_bytes = {"pdns_recursor_real_memory_usage"},
       .seconds = {"pdns_recursor_uptime"}},
      // Version 5 has a prefix only if it is given one.
      {.resolver = "knot",
       .name = "Prometheus",
       .lookups = {"resolver_answer_total", "answer_total"},
       .hits = {"resolver_answer_cached_total", "resolver_answer_cached", "answer_cached"},
       .resident_bytes = {"worker_rss"},
       .stale_hits = {"resolver_answer_stale_total"},
       .bias = "answer.cached looks only at a request's last step, and so counts some misses"},
      {.resolver = "dnsdist",
       .name = "Prometheus",
       .lookups = {"dnsdist_cache_hits", "dnsdist_cache_misses"},
       .hits = {"dnsdist_cache_hits"},
       .resident_bytes = {"dnsdist_real_memory_usage"},
       .seconds = {"dnsdist_uptime"}},
      {.resolver = "coredns",
       .name = "Prometheus",
       .lookups = {"coredns_dns_requests_total"},
       .hits = {"coredns_cache_hits_total"},
       .resident_bytes = {"process_resident_memory_bytes"},
       .start_time = {"process_start_time_seconds"},
       .prefetches = {"coredns_cache_prefetch_total"},
       .stale_hits = {"coredns_cache_served_stale_total"},
       .prints_zeros = false},
  };
}

std::optional<double> sum_of(const Samples& samples, const Selectors& selectors) {
  std::optional<double> total;
  for (const std::string_view selector : selectors) {
    if (const std::optional<double> part = samples.sum(selector)) total = total.value_or(0) + *part;
  }
  return total;
}

Source source_of(const Samples& samples, const std::string& path) {
  std::vector<Source> found = sources();
  std::erase_if(found, [&](const Source& source) { return !sum_of(samples, source.lookups); });
  if (found.empty()) {
    throw std::runtime_error(
        path +
        ": no count of a resolver's queries; give the output of unbound-control stats_noreset, "
        "rndc stats or rec_control get-all, or a Prometheus scrape");
  }
  if (found.front().resolver != found.back().resolver) {
    throw std::runtime_error(fmt::format("{}: it has the counters of both {} and {}", path,
                                         found.front().resolver, found.back().resolver));
  }
  return found.front();
}

}  // namespace

Counters read_counters(const std::string& path) {
  const Samples samples{TextFile(path)};
  const Source source = source_of(samples, path);
  const auto sum = [&](const Selectors& selectors) { return sum_of(samples, selectors); };
  const auto fail = [&](std::string_view reason) {
    throw std::runtime_error(fmt::format("{}: {}", path, reason));
  };
  if (source.prints_zeros && !sum(source.hits))
    fail(fmt::format("it lacks {}; is it cut short?", source.hits.front()));
  const double lookups = sum(source.lookups).value_or(0);
  const bool counts_recursions = !source.recursions.empty();
  const double hits = counts_recursions ? lookups - sum(source.recursions).value_or(0)
                                        : sum(source.hits).value_or(0);
  if (lookups < 1) fail("the resolver has counted no lookups");
  if (hits < 0 || hits > lookups || lookups > 0x1p62) fail("its counters contradict each other");
  return {.resolver = source.resolver,
          .source = source.name,
          .lookups = lookups,
          .hits = hits,
          .own_bytes = sum(source.own_bytes),
          .resident_bytes = sum(source.resident_bytes),
          .seconds = sum(source.seconds),
          .start_time = sum(source.start_time),
          .prefetches = sum(source.prefetches),
          .stale_hits = sum(source.stale_hits),
          .books_stale_as_miss = counts_recursions,
          .bias = source.bias};
}

}  // namespace dnscachesim::cli
