#include "formats/packet/fragments.h"

#include <algorithm>

namespace dnscachesim::formats {

bool FragmentReassembler::Datagram::is_complete() const {
  if (!size) return false;
  size_t covered = 0;
  for (const auto& [begin, end] : ranges) {
    if (begin > covered) break;
    covered = std::max(covered, end);
  }
  return covered >= *size;
}

std::optional<Bytes> FragmentReassembler::add(const FlowKey& key, const Fragment& fragment,
                                              int64_t time_ns) {
  while (bytes_held_ > kMaxBytes || datagrams_.size() >= kMaxDatagrams) {
    give_up(datagrams_.oldest().first, datagrams_.oldest().second);
  }
  Datagram* datagram = &datagrams_.touch(key);
  const bool id_is_reused =
      !datagram->ranges.empty() && std::abs(time_ns - datagram->began_ns) > kTimeoutNs;
  if (id_is_reused || datagram->ranges.size() == kMaxFragmentsPerDatagram) {
    give_up(key, *datagram);
    datagram = &datagrams_.touch(key);
  }
  if (datagram->ranges.empty()) datagram->began_ns = time_ns;

  const std::pair range(fragment.offset, fragment.offset + fragment.bytes.size());
  bytes_held_ -= datagram->footprint();
  datagram->bytes.resize(std::max(datagram->bytes.size(), range.second));
  put_bytes(datagram->bytes.data() + range.first, fragment.bytes);
  datagram->ranges.insert(std::ranges::upper_bound(datagram->ranges, range), range);
  if (fragment.is_last) datagram->size = range.second;
  if (!datagram->is_complete()) {
    bytes_held_ += datagram->footprint();
    return std::nullopt;
  }
  completed_ = std::move(datagram->bytes);
  completed_.resize(datagram->size.value_or(0));
  datagrams_.erase(key);
  return completed_;
}

void FragmentReassembler::finish() {
  while (datagrams_.size() > 0) give_up(datagrams_.oldest().first, datagrams_.oldest().second);
}

void FragmentReassembler::give_up(const FlowKey& key, const Datagram& datagram) {
  skipped_.add(Skip::kIncompleteFragments, datagram.ranges.size());
  bytes_held_ -= datagram.footprint();
  datagrams_.erase(key);
}

}  // namespace dnscachesim::formats
