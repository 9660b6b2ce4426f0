// Reassembly of IPv4 and IPv6 fragments (RFC 791 §3.2, RFC 8200 §4.5).
#pragma once

#include "formats/packet/flow_table.h"
#include "formats/skip.h"

namespace dnscachesim::formats {

struct Fragment {
  size_t offset = 0;
  bool is_last = false;
  Bytes bytes;
};

class FragmentReassembler {
 public:
  /// Past these, the datagram that has waited longest is given up.
  static constexpr size_t kMaxBytes = size_t{16} << 20;
  static constexpr size_t kMaxDatagrams = 8192;
  static constexpr size_t kMaxFragmentsPerDatagram = 1024;
  static constexpr int64_t kTimeoutNs = 30 * kNanosPerSecond;

  explicit FragmentReassembler(SkipCounts& skipped) : skipped_(skipped) {}

  /// The datagram's payload if this fragment completes it. It lasts until another is completed.
  std::optional<Bytes> add(const FlowKey& key, const Fragment& fragment, int64_t time_ns);

  /// Gives up on what is incomplete.
  void finish();

 private:
  struct Datagram {
    std::vector<uint8_t> bytes;
    std::vector<std::pair<size_t, size_t>> ranges;  // of each fragment, sorted
    std::optional<size_t> size;                     // known from the last fragment
    int64_t began_ns = 0;

    bool is_complete() const;
    size_t footprint() const { return bytes.capacity() + ranges.capacity() * sizeof ranges[0]; }
  };

  void give_up(const FlowKey& key, const Datagram& datagram);

  SkipCounts& skipped_;
  FlowTable<Datagram> datagrams_;
  size_t bytes_held_ = 0;
  std::vector<uint8_t> completed_;
};

}  // namespace dnscachesim::formats
