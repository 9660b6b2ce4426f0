// pcapng: sections, each with its own byte order and interfaces (draft-ietf-opsawg-pcapng).
#include <cmath>
#include <utility>

#include "formats/capture/record_reader.h"

namespace dnscachesim::formats {
namespace {

constexpr uint32_t kSectionBlock = 0x0A0D0D0A, kInterfaceBlock = 1, kObsoletePacketBlock = 2,
                   kSimplePacketBlock = 3, kStatisticsBlock = 5, kPacketBlock = 6;
constexpr uint32_t kByteOrderMagic = 0x1A2B3C4D;
constexpr size_t kBlockOverhead = 12;  // the type, and the length at both ends
constexpr size_t kPacketFieldsSize = 20;
constexpr size_t kMaxInterfaces = 65536;

struct Interface {
  Link link;
  uint64_t ticks_per_second = 1'000'000;
  uint64_t offset_seconds = 0;  // signed in the file; sums wrap to the same effect
  uint64_t dropped = 0;

  int64_t time_ns(uint64_t ticks) const {
    // Division by a constant is several times faster, and these two units are nearly all there is.
    if (ticks_per_second == 1'000'000) return at(ticks / 1'000'000, ticks % 1'000'000 * 1000);
    if (ticks_per_second == kNanosPerSecond)
      return at(ticks / kNanosPerSecond, ticks % kNanosPerSecond);
    const double fraction =
        static_cast<double>(ticks % ticks_per_second) / static_cast<double>(ticks_per_second);
    return at(ticks / ticks_per_second,
              static_cast<uint64_t>(std::llround(fraction * kNanosPerSecond)));
  }

  int64_t at(uint64_t seconds, uint64_t nanoseconds) const {
    return to_time_ns(seconds + offset_seconds, static_cast<uint32_t>(nanoseconds));
  }
};

// The top bit chooses between powers of ten and of two.
uint64_t ticks_per_second(uint8_t resolution) {
  const int exponent = resolution & 0x7F;
  if (resolution != exponent) return uint64_t{1} << std::min(exponent, 63);
  uint64_t ticks = 1;
  for (int i = 0; i < std::min(exponent, 19); ++i) ticks *= 10;
  return ticks;
}

class PcapngReader final : public RecordReader {
 public:
  PcapngReader(ByteStream& stream, ReadContext& context) : RecordReader(stream, context) {}

  bool read(Batch& batch) override {
    while (!batch.full()) {
      if (!read_block(batch)) return false;
    }
    return true;
  }

  std::string format() const override { return "pcapng"; }

 private:
  bool read_block(Batch& batch) {
    if (!stream().ensure(kBlockOverhead)) return ended();
    const Bytes start = stream().available();
    const uint32_t type = order_.load32(start.data());
    if (type == kSectionBlock) {
      order_.swapped = load_native<uint32_t>(&start[8]) != kByteOrderMagic;
      interfaces_.clear();
    }
    const size_t size = order_.load32(&start[4]);
    if (size < kBlockOverhead || size % 4 != 0) return damaged("a block has an impossible length");
    if (size > kMaxPacketSize) return skip_large_block(type, size);
    if (!stream().ensure(size)) return ended();
    if (order_.load32(&stream().available()[size - 4]) != size)
      return damaged("a block's two lengths differ");

    const Bytes block = stream().available().first(size);
    batch.retain(stream().block());
    stream().consume(size);
    preload_after(block);
    const Bytes body = block.subspan(8, size - kBlockOverhead);
    if (type == kPacketBlock || type == kObsoletePacketBlock) read_packet(type, body, batch);
    if (type == kSimplePacketBlock) read_simple_packet(body, batch);
    if (type == kStatisticsBlock) read_statistics(body);
    return type != kInterfaceBlock || read_interface(body);
  }

  bool skip_large_block(uint32_t type, size_t size) {
    if (type == kInterfaceBlock) return damaged("an interface block is over the limit of 1 MiB");
    if (type == kPacketBlock || type == kObsoletePacketBlock || type == kSimplePacketBlock) {
      context().log.skipped.add(Skip::kOversized);
    }
    return stream().skip(size) || damaged("the file is cut short");
  }

  // Calls `visit(code, value)` for each whole option.
  template <typename Visitor>
  void for_each_option(Bytes options, Visitor visit) const {
    for (size_t at = 0; at + 4 <= options.size();) {
      const size_t size = order_.load16(&options[at + 2]);
      if (at + 4 + size > options.size()) return;
      visit(order_.load16(&options[at]), options.subspan(at + 4, size));
      at += 4 + (size + 3) / 4 * 4;
    }
  }

  bool read_interface(Bytes body) {
    constexpr uint16_t kResolution = 9, kOffset = 14;
    if (body.size() < 8) return damaged("an interface block is too short");
    if (interfaces_.size() == kMaxInterfaces)
      return damaged("a section has over 65,536 interfaces");
    Interface added{Link(context(), stream().name(), order_.load16(body.data()), order_.swapped)};
    for_each_option(body.subspan(8), [&](uint16_t code, Bytes value) {
      if (code == kResolution && value.size() == 1)
        added.ticks_per_second = ticks_per_second(value[0]);
      if (code == kOffset && value.size() == 8) added.offset_seconds = order_.load64(value.data());
    });
    interfaces_.push_back(std::move(added));
    return true;
  }

  void read_packet(uint32_t type, Bytes body, Batch& batch) {
    if (body.size() < kPacketFieldsSize) return skip_malformed();
    const size_t index =
        type == kPacketBlock ? order_.load32(body.data()) : order_.load16(body.data());
    const size_t size = order_.load32(&body[12]);
    if (index >= interfaces_.size() || size > body.size() - kPacketFieldsSize)
      return skip_malformed();
    const Interface& source = interfaces_[index];
    time_ns_ = source.time_ns(uint64_t{order_.load32(&body[4])} << 32 | order_.load32(&body[8]));
    source.link.read(body.subspan(kPacketFieldsSize, size), order_.load32(&body[16]), time_ns_,
                     batch);
  }

  void read_simple_packet(Bytes body, Batch& batch) {
    if (body.size() < 4 || interfaces_.empty()) return skip_malformed();
    const uint32_t sent_size = order_.load32(body.data());
    ++context().log.untimed;
    interfaces_[0].link.read(body.subspan(4, std::min<size_t>(sent_size, body.size() - 4)),
                             sent_size, time_ns_, batch);
  }

  // Each block gives the totals so far.
  void read_statistics(Bytes body) {
    constexpr uint16_t kDroppedByInterface = 5, kDroppedBySystem = 7;
    if (body.size() < 12 || order_.load32(body.data()) >= interfaces_.size()) return;
    uint64_t dropped = 0;
    for_each_option(body.subspan(12), [&](uint16_t code, Bytes value) {
      if ((code == kDroppedByInterface || code == kDroppedBySystem) && value.size() == 8) {
        dropped += order_.load64(value.data());
      }
    });
    uint64_t& known = interfaces_[order_.load32(body.data())].dropped;
    if (dropped > known) context().log.dropped_packets += dropped - std::exchange(known, dropped);
  }

  void skip_malformed() {
    context().log.skipped.add(Skip::kMalformedPacket);
    damaged("a packet block is malformed");
  }

  ByteOrder order_;
  std::vector<Interface> interfaces_;
  int64_t time_ns_ = 0;  // of the last packet that had one
};

}  // namespace

std::unique_ptr<Reader> open_pcapng(ByteStream& stream, ReadContext& context) {
  if (!stream.ensure(kBlockOverhead)) return nullptr;
  const Bytes start = stream.available();
  const auto magic = load_native<uint32_t>(&start[8]);
  if (load_be32(start.data()) != kSectionBlock) return nullptr;
  if (magic != kByteOrderMagic && __builtin_bswap32(magic) != kByteOrderMagic) return nullptr;
  return std::make_unique<PcapngReader>(stream, context);
}

}  // namespace dnscachesim::formats
