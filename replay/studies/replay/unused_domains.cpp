#include "replay/studies/replay/unused_domains.h"

#include <unordered_map>

#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kSampleSize = 5000;
// Below this many sampled entries, a domain's estimate would be mostly chance.
constexpr uint64_t kLeastSampled = 10;

}  // namespace

UnusedEntries unused_entries(std::span<const CacheStore* const> stores, size_t most_domains) {
  uint64_t held = 0;
  for (const CacheStore* store : stores) held += store->size();
  const uint64_t stride = held / kSampleSize + 1;

  UnusedEntries unused{.is_estimate = stride > 1};
  std::unordered_map<std::string, DomainEntries> by_domain;
  SplitMix numbers(1);
  for (const CacheStore* store : stores) {
    const cache::Cache& cache = store->cache();
    cache.for_each([&](cache::Handle entry) {
      if (cache.header(entry).was_reused) return;
      ++unused.entries;
      if (numbers.below(stride) != 0) return;
      cache::KeyBuffer scratch;
      DomainEntries& domain =
          by_domain[wire::to_text(registered_domain(cache.key(entry, scratch).name()))];
      domain.entries += stride;
      domain.allocated_bytes += stride * cache.allocated_bytes(entry);
    });
  }
  for (const auto& [name, domain] : by_domain) {
    if (stride == 1 || domain.entries >= kLeastSampled * stride)
      unused.domains.push_back({name, domain.entries, domain.allocated_bytes});
  }
  std::ranges::sort(unused.domains, [](const DomainEntries& a, const DomainEntries& b) {
    return std::tie(b.entries, a.domain) < std::tie(a.entries, b.domain);
  });
  unused.domains.resize(std::min(most_domains, unused.domains.size()));
  return unused;
}

}  // namespace dnscachesim::replay
