#include "cache/memory/usage.h"

namespace dnscachesim::cache {

std::array<std::pair<std::string_view, uint64_t>, 8> Breakdown::parts() const {
  return {{{"keys", keys},
           {"record_data", record_data},
           {"record_overhead", record_overhead},
           {"entry_overhead", entry_overhead},
           {"spare_capacity", spare_capacity},
           {"index", index},
           {"policy", policy},
           {"rounding", rounding}}};
}

Breakdown& Breakdown::operator+=(const Breakdown& other) {
  keys += other.keys;
  record_data += other.record_data;
  record_overhead += other.record_overhead;
  entry_overhead += other.entry_overhead;
  spare_capacity += other.spare_capacity;
  index += other.index;
  policy += other.policy;
  rounding += other.rounding;
  return *this;
}

MemoryUsage& MemoryUsage::operator+=(const MemoryUsage& other) {
  entries += other.entries;
  payload_bytes += other.payload_bytes;
  requested_bytes += other.requested_bytes;
  allocated_bytes += other.allocated_bytes;
  resident_bytes += other.resident_bytes;
  allocations += other.allocations;
  bytes_ever_allocated += other.bytes_ever_allocated;
  breakdown += other.breakdown;
  for (const auto& [type, usage] : other.by_type) {
    TypeUsage& sum = by_type[type];
    sum.entries += usage.entries;
    sum.payload_bytes += usage.payload_bytes;
    sum.allocated_bytes += usage.allocated_bytes;
  }
  return *this;
}

}  // namespace dnscachesim::cache
