// dnstap in Frame Streams: each frame follows its length, and a zero length marks a control frame.
#include <stdexcept>

#include "formats/capture/dnstap_frame.h"
#include "formats/capture/record_reader.h"

namespace dnscachesim::formats {
namespace {

constexpr size_t kLengthSize = 4;
constexpr size_t kMaxFrameSize = size_t{1} << 20;  // two whole messages take an eighth of it
constexpr size_t kMaxControlSize = 512;
constexpr size_t kMaxSoughtFrameSize = 4096;  // keeps a search through damage linear
constexpr uint32_t kStart = 2, kReady = 4;
constexpr std::string_view kContentType = "protobuf:dnstap.Dnstap";

// The body of the control frame at the front of the stream, if there is a whole one.
std::optional<Bytes> control_frame(ByteStream& stream) {
  if (!stream.ensure(3 * kLengthSize) || load_be32(stream.available().data()) != 0)
    return std::nullopt;
  const size_t size = load_be32(&stream.available()[kLengthSize]);
  if (size < kLengthSize || size > kMaxControlSize || !stream.ensure(2 * kLengthSize + size))
    return std::nullopt;
  return stream.available().subspan(2 * kLengthSize, size);
}

bool opens_stream(Bytes control) {
  return load_be32(control.data()) == kStart || load_be32(control.data()) == kReady;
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
  DnstapReader(ByteStream& stream, ReadContext& context) : RecordReader(stream, context) {}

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
    Event& event = batch.add();
    const Bytes record = stream().available().first(kLengthSize + size);
    preload_after(record);
    DnstapFrame frame;
    if (!frame.decode(record.subspan(kLengthSize), event)) {
      batch.events.pop_back();
      return recover(Skip::kMalformedFrame, "a frame is malformed");
    }
    stream().consume(record.size());
    if (const std::optional<Skip> reason = complete(frame, event)) {
      context().log.skipped.add(*reason);
      batch.events.pop_back();
    }
    return true;
  }

  std::optional<Skip> complete(const DnstapFrame& frame, Event& event) {
    const std::string& wanted = context().options.identity;
    const std::string_view identity = as_text(frame.identity);
    if (identity != last_identity_) note_identity(identity);
    if (!wanted.empty() && identity != wanted) return Skip::kOtherIdentity;
    if (frame.message.empty()) return Skip::kNoDnsMessage;
    if (event.message.parse(frame.message) != wire::ParseError::kNone) return Skip::kMalformedDns;
    if (!frame.time_ns) ++context().log.untimed;
    event.time_ns = time_ns_ = frame.time_ns.value_or(time_ns_);
    return std::nullopt;
  }

  [[gnu::noinline]] void note_identity(std::string_view identity) {
    last_identity_ = identity;
    context().log.note_identity(identity);
  }

  [[gnu::noinline]] bool skip_control_frame() {
    const std::optional<Bytes> control = control_frame(stream());
    if (!control)
      return recover(Skip::kMalformedFrame, "a control frame is cut short or malformed");
    stream().consume(2 * kLengthSize + control->size());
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

  std::string last_identity_;
  int64_t time_ns_ = 0;  // of the last frame that had one
};

}  // namespace

std::unique_ptr<Reader> open_dnstap(ByteStream& stream, ReadContext& context) {
  const std::optional<Bytes> control = control_frame(stream);
  if (control ? !opens_stream(*control) : !starts_with_sound_frame(stream)) return nullptr;
  const bool names_content = control && control->size() > kLengthSize;
  if (names_content && as_text(*control).find(kContentType) == std::string_view::npos) {
    throw std::runtime_error(stream.name() +
                             ": its Frame Streams hold something other than dnstap");
  }
  return std::make_unique<DnstapReader>(stream, context);
}

}  // namespace dnscachesim::formats
