// A file of dnstap in Frame Streams.
#include <stdexcept>

#include "formats/capture/dnstap_events.h"
#include "formats/capture/record_reader.h"
#include "formats/frame_streams.h"

namespace dnscachesim::formats {
namespace {

using namespace frame_streams;

constexpr size_t kMaxSoughtFrameSize = 4096;  // keeps a search through damage linear

// Of the control frame at the front of the stream, if there is a whole one.
std::optional<ControlBody> control_body(ByteStream& stream) {
  if (!stream.ensure(ControlBody::kOffset) || load_be32(stream.available().data()) != 0)
    return std::nullopt;
  const size_t size = load_be32(&stream.available()[kLengthSize]);
  if (!ControlBody::may_have_size(size) || !stream.ensure(ControlBody::kOffset + size))
    return std::nullopt;
  return ControlBody{stream.available().subspan(ControlBody::kOffset, size)};
}

// Stricter than reading is, since it judges bytes that may be anything.
bool starts_with_sound_frame(ByteStream& stream) {
  if (!stream.ensure(kLengthSize)) return false;
  const size_t size = load_be32(stream.available().data());
  if (size < wire::kHeaderSize || size > kMaxSoughtFrameSize || !stream.ensure(kLengthSize + size))
    return false;
  DnstapFrame frame;
  Event event;
  return frame.decode(stream.available().subspan(kLengthSize, size), event) &&
         event.side != Side::kUnknown;
}

class DnstapReader final : public RecordReader {
 public:
  DnstapReader(ByteStream& stream, ReadContext& context)
      : RecordReader(stream, context), events_(context) {}

  [[gnu::flatten]] bool read(Batch& batch) override {
    while (!batch.full()) {
      if (!read_frame(batch)) return false;
    }
    return true;
  }

  std::string format() const override { return "dnstap"; }

 private:
  bool read_frame(Batch& batch) {
    if (!stream().ensure(kLengthSize)) return ended();
    const size_t size = load_be32(stream().available().data());
    if (size == 0) return skip_control_frame();
    if (size > kMaxFrameSize)
      return recover(Skip::kOversized, "a frame claims more than the limit of 1 MiB");
    if (!stream().ensure(kLengthSize + size))
      return recover(Skip::kMalformedFrame, "the file is cut short");

    batch.retain(stream().block());  // now, while every event in the batch is whole
    const Bytes record = stream().available().first(kLengthSize + size);
    preload_after(record);
    if (!events_.add(record.subspan(kLengthSize), batch))
      return recover(Skip::kMalformedFrame, "a frame is malformed");
    stream().consume(record.size());
    return true;
  }

  [[gnu::noinline]] bool skip_control_frame() {
    const std::optional<ControlBody> control = control_body(stream());
    if (!control)
      return recover(Skip::kMalformedFrame, "a control frame is cut short or malformed");
    stream().consume(ControlBody::kOffset + control->bytes.size());
    return true;
  }

  // Looks for the next sound frame. A server that restarts may append to a frame that it had cut.
  [[gnu::noinline]] bool recover(Skip reason, const std::string& what) {
    context().log.skipped.add(reason);
    damaged(what);
    do {
      stream().consume(1);
      if (starts_with_sound_frame(stream())) return true;
    } while (stream().ensure(kLengthSize));
    return false;
  }

  DnstapEvents events_;
};

}  // namespace

std::unique_ptr<Reader> open_dnstap(ByteStream& stream, ReadContext& context) {
  const std::optional<ControlBody> control = control_body(stream);
  if (control ? !control->opens_stream() : !starts_with_sound_frame(stream)) return nullptr;
  if (control && control->announces_other_content()) {
    throw std::runtime_error(stream.name() +
                             ": its Frame Streams hold something other than dnstap");
  }
  return std::make_unique<DnstapReader>(stream, context);
}

}  // namespace dnscachesim::formats
