// The classic capture file: a header, then a record for each packet (pcap-savefile(5)).
#include "formats/capture/record_reader.h"

namespace dnscachesim::formats {
namespace {

constexpr size_t kFileHeaderSize = 24;

struct Variant {
  ByteOrder order;
  uint32_t nanoseconds_per_tick = 1000;
  size_t record_header_size = 16;
};

std::optional<Variant> variant_of(Bytes start) {
  if (start.size() < 4) return std::nullopt;
  for (const ByteOrder order : {ByteOrder{false}, ByteOrder{true}}) {
    const uint32_t magic = order.load32(start.data());
    if (magic == 0xA1B2C3D4) return Variant{order};
    if (magic == 0xA1B23C4D) return Variant{.order = order, .nanoseconds_per_tick = 1};
    if (magic == 0xA1B2CD34)
      return Variant{.order = order, .record_header_size = 24};  // "modified"
  }
  return std::nullopt;
}

class PcapReader final : public RecordReader {
 public:
  PcapReader(ByteStream& stream, ReadContext& context) : RecordReader(stream, context) {}

  bool read(Batch& batch) override {
    if (!link_ && !read_file_header()) return false;
    while (!batch.full()) {
      if (!read_records(batch)) return false;
    }
    return true;
  }

  std::string format() const override { return "pcap"; }

 private:
  bool read_file_header() {
    if (!stream().ensure(kFileHeaderSize)) return ended();
    variant_ = variant_of(stream().available()).value_or(variant_);
    // The upper bits describe a frame check sequence, which the IP length leaves out anyway.
    const uint32_t link_type = variant_.order.load32(&stream().available()[20]) & 0xFFFF;
    link_.emplace(context(), stream().name(), link_type, variant_.order.swapped);
    stream().consume(kFileHeaderSize);
    return true;
  }

  bool read_records(Batch& batch) {
    const size_t header_size = variant_.record_header_size;
    if (!stream().ensure(header_size)) return ended();
    const size_t size = variant_.order.load32(&stream().available()[8]);
    if (!is_usual_size(size)) return read_odd_record(size);
    if (!stream().ensure(header_size + size)) return ended();
    batch.retain(stream().block());
    stream().consume(read_whole_records(stream().available(), batch));
    return true;
  }

  // Returns the size of those that it has read from the front of `bytes`.
  [[gnu::flatten, gnu::noinline]] size_t read_whole_records(Bytes bytes, Batch& batch) const {
    const auto [order, nanoseconds_per_tick, header_size] = variant_;
    Bytes rest = bytes;
    while (!batch.full() && rest.size() >= header_size) {
      const size_t size = order.load32(&rest[8]);
      if (!is_usual_size(size) || header_size + size > rest.size()) break;
      preload_after(rest.first(header_size + size));
      const int64_t time_ns =
          to_time_ns(order.load32(rest.data()), order.load32(&rest[4]) * nanoseconds_per_tick);
      link_->read(rest.subspan(header_size, size), order.load32(&rest[12]), time_ns, batch);
      rest = rest.subspan(header_size + size);
    }
    return bytes.size() - rest.size();
  }

  static bool is_usual_size(size_t size) { return size > 0 && size <= kMaxPacketSize; }

  bool read_odd_record(size_t size) {
    const Bytes start = stream().available();
    if (variant_of(start)) return read_file_header();  // files were joined with cat
    if (size > 0) {
      context().log.skipped.add(Skip::kOversized);
      return damaged("a packet claims more than the limit of 1 MiB");
    }
    if (load_native<uint64_t>(start.data()) == 0)
      return damaged("zeroes stand in place of packets");
    context().log.skipped.add(Skip::kMalformedPacket);
    stream().consume(variant_.record_header_size);
    return true;
  }

  Variant variant_;
  std::optional<Link> link_;
};

}  // namespace

std::unique_ptr<Reader> open_pcap(ByteStream& stream, ReadContext& context) {
  stream.ensure(4);
  if (!variant_of(stream.available())) return nullptr;
  return std::make_unique<PcapReader>(stream, context);
}

}  // namespace dnscachesim::formats
