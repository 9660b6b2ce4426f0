#include "formats/input/decompress.h"

#include <stdexcept>

#include "formats/input/chunk_source.h"
#include "formats/input/codec.h"

namespace dnscachesim::formats {
namespace {

constexpr int kMaxLayers = 2;  // a log rotator may compress what is compressed already

class Decompressor final : public Producer {
 public:
  Decompressor(ByteStream packed, std::unique_ptr<Codec> codec)
      : packed_(std::move(packed)), codec_(std::move(codec)) {}

  size_t fill(std::span<uint8_t> out) override {
    std::span<uint8_t> room = out;
    while (!room.empty() && step(room)) {
    }
    return out.size() - room.size();
  }

  void cancel() override { packed_.cancel(); }

  std::string damage() const override {
    std::string outer = packed_.damage();
    if (!outer.empty() || status_ == Codec::Status::kPartEnded) return outer;
    return std::string("its ") + codec_->name() + " stream is " +
           (status_ == Codec::Status::kCorrupt ? "corrupt" : "cut short");
  }

 private:
  // False when nothing more can come.
  bool step(std::span<uint8_t>& room) {
    if (status_ == Codec::Status::kCorrupt) return false;
    if (status_ == Codec::Status::kPartEnded && !skip_padding()) return false;
    const bool has_input = packed_.ensure(1);
    const size_t room_before = room.size();
    Bytes in = packed_.available();
    status_ = codec_->run(in, room);
    packed_.consume(packed_.available().size() - in.size());
    if (status_ == Codec::Status::kWindowTooLarge) {
      throw std::runtime_error(packed_.name() + ": its " + codec_->name() +
                               " window is over the limit of " +
                               std::to_string(kMaxDecompressionWindow >> 20) +
                               " MiB; decompress it into a pipe and read that as -");
    }
    return has_input || room.size() < room_before;
  }

  // Zeroes may follow a part. False if nothing else does.
  bool skip_padding() {
    while (packed_.ensure(1)) {
      if (packed_.available()[0] != 0) return true;
      packed_.consume(1);
    }
    return false;
  }

  ByteStream packed_;
  std::unique_ptr<Codec> codec_;
  Codec::Status status_ = Codec::Status::kInsidePart;
};

}  // namespace

ByteStream decompressed(ByteStream stream) {
  for (int layer = 0; layer < kMaxLayers; ++layer) {
    stream.ensure(Codec::kMagicSize);
    std::unique_ptr<Codec> codec = Codec::for_stream(stream.available());
    if (!codec) break;
    std::string name = stream.name();
    const Buffers buffers = stream.buffers();
    auto producer = std::make_unique<Decompressor>(std::move(stream), std::move(codec));
    stream = chunks_of(std::move(name), std::move(producer), buffers, true);
  }
  return stream;
}

}  // namespace dnscachesim::formats
