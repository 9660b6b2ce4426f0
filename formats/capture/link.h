// One interface of a capture: its link type, and the filter compiled for it.
#pragma once

#include "formats/packet/decoder.h"

struct bpf_program;

namespace dnscachesim::formats {

/// tcpdump captures at most 256 KiB of a packet.
constexpr size_t kMaxPacketSize = size_t{1} << 20;

/// Why a `--filter` expression suits no common link type. Empty if it is sound.
std::string fault_in_filter(const std::string& filter);

/// What the readers of one run share.
struct ReadContext {
  ReadContext(const ReadOptions& read_options, ReadLog& read_log)
      : options(read_options), log(read_log), decoder(read_options, read_log) {}

  const ReadOptions& options;
  ReadLog& log;
  PacketDecoder decoder;
};

class Link {
 public:
  /// For packets that are filtered already. `link_type` is a LINKTYPE_ value.
  Link(ReadContext& context, uint32_t link_type);
  /// Applies `--filter`. Throws, naming `input`, if that does not suit the link type.
  Link(ReadContext& context, const std::string& input, uint32_t link_type, bool byte_swapped);

  /// `sent_size` is the packet's length before the snap length cut it.
  void read(Bytes packet, uint32_t sent_size, int64_t time_ns, Batch& batch) const {
    if (filter_ && !passes_filter(packet, sent_size)) {
      context_->log.skipped.add(Skip::kFiltered);
    } else {
      context_->decoder.decode(header_, packet, time_ns, batch);
    }
  }

 private:
  bool passes_filter(Bytes packet, uint32_t sent_size) const;

  ReadContext* context_;
  Header header_;
  std::shared_ptr<bpf_program> filter_;
};

}  // namespace dnscachesim::formats
