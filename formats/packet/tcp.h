// Puts TCP segments in order, and reads on past those that the capture lacks.
#pragma once

#include <map>

#include "formats/packet/flow_table.h"
#include "formats/packet/tcp_framer.h"
#include "formats/reader.h"

namespace dnscachesim::formats {

struct TcpSegment {
  int64_t time_ns = 0;
  uint32_t sequence = 0;
  bool syn = false;
  Bytes payload;
  size_t cut_bytes = 0;  ///< sent after `payload`, but not captured
};

class TcpReassembler {
 public:
  /// Past these, the direction that has been idle longest is given up.
  static constexpr size_t kMaxBytes = size_t{64} << 20;
  static constexpr size_t kMaxStreams = 65536;
  /// Past these, a missing segment is no longer waited for.
  static constexpr size_t kMaxEarlySegments = 256;
  static constexpr int64_t kGapTimeoutNs = 5 * kNanosPerSecond;

  /// A message's bytes last for the call.
  using Deliver = std::function<void(const FlowKey&, int64_t time_ns, Bytes message)>;

  TcpReassembler(ReadLog& log, Deliver deliver)
      : skipped_(log.skipped),
        lost_to_limits_(log.lost_to_tcp_limits),
        deliver_(std::move(deliver)) {}

  void add(const FlowKey& key, const TcpSegment& segment);

  /// Delivers what waits behind gaps, and forgets every stream.
  void finish();

 private:
  // A segment that came before its turn. If it held whole messages, they were delivered at once.
  struct Early {
    int64_t time_ns = 0;
    int64_t end = 0;
    std::vector<uint8_t> undelivered;
  };

  // Positions are sequence numbers that do not wrap.
  struct Stream {
    FlowKey key;
    bool started = false;
    int64_t first = 0;
    int64_t next = 0;
    int64_t time_ns = 0;  // of the newest bytes that the framer has
    TcpFramer framer;
    std::map<int64_t, Early> early;
    size_t early_bytes = 0;

    size_t footprint() const { return framer.footprint() + early_bytes; }
  };

  int64_t locate(Stream& stream, const TcpSegment& segment);
  void place(Stream& stream, int64_t position, const TcpSegment& segment);
  void hold(Stream& stream, int64_t position, const TcpSegment& segment);
  bool deliver_if_whole(const FlowKey& key, int64_t time_ns, Bytes bytes);
  void feed(Stream& stream, int64_t position, Bytes bytes);
  void catch_up(Stream& stream);
  void skip_to(Stream& stream, int64_t position);
  void flush(Stream& stream);
  void make_room(int64_t now_ns);
  void evict_oldest();
  TcpFramer::Deliver deliver_from(const Stream& stream) const;

  SkipCounts& skipped_;
  uint64_t& lost_to_limits_;
  Deliver deliver_;
  FlowTable<Stream> streams_;
  size_t bytes_held_ = 0;
};

}  // namespace dnscachesim::formats
