#include "replay/studies/fleet/site_queue.h"

#include <numeric>
#include <utility>

#include "replay/resolver/model/stats.h"
#include "replay/studies/driver/parallel.h"

namespace dnscachesim::replay {

void for_each_site(std::span<const uint64_t> input_bytes, unsigned jobs,
                   const ProgressListener& progress,
                   const std::function<void(size_t site, const ProgressListener&)>& measure) {
  std::vector<size_t> order(input_bytes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t site) { return input_bytes[site]; });
  const uint64_t all_bytes = std::reduce(input_bytes.begin(), input_bytes.end());

  std::atomic<uint64_t> lookups = 0;
  std::atomic<uint64_t> bytes_done = 0;
  parallel_for(order.size(), jobs, [&](size_t turn) {
    const size_t site = order[turn];
    uint64_t lookups_counted = 0;
    uint64_t bytes_counted = 0;
    const ProgressListener advance = [&](uint64_t done, std::optional<double> share) {
      const auto bytes =
          static_cast<uint64_t>(share.value_or(0) * static_cast<double>(input_bytes[site]));
      lookups += done - std::exchange(lookups_counted, done);
      bytes_done += bytes - std::exchange(bytes_counted, bytes);
      progress(lookups, share_of(bytes_done, all_bytes + 1));
    };
    measure(site, advance);
    advance(lookups_counted, 1);
  });
}

}  // namespace dnscachesim::replay
