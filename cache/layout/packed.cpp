// One run of bytes for the key and the records; packed_format.h has the diagram.
#include "cache/layout/layout.h"
#include "cache/layout/packed_decoder.h"
#include "cache/layout/packed_encoder.h"

namespace dnscachesim::cache {
namespace {

struct DataCounter {
  uint64_t bytes = 0;

  void start(uint16_t /*rcode*/, bool /*authentic_data*/) {}
  void add(const wire::Record& record) { bytes += record.data.size(); }
  void add_for_question(const wire::Record& record) { add(record); }
  void add_error(const wire::ExtendedError& /*error*/) {}
};

class Packed final : public Layout {
 public:
  EntrySize stage(const Key& key, const wire::Answer& answer, uint32_t /*expiry*/) override {
    staged_ = encoder_.encode(key, answer);
    return {.body = static_cast<uint32_t>(staged_.size())};
  }

  void commit(uint8_t* body) override { put_bytes(body, staged_); }

  // No key is a prefix of another, and the arena lets this read past a shorter entry.
  bool holds(const uint8_t* body, const Key& key) const override {
    return same_bytes({body, key.bytes().size()}, key.bytes());
  }

  Key key(const uint8_t* body, KeyBuffer& /*scratch*/) const override { return Key::at(body); }

  void write(uint8_t* body, uint32_t seconds_left, ResponseWriter& out) override {
    packed::Decoder(body, scratch_).read(seconds_left, out);
  }

  EntryAccount account(const uint8_t* body) const override {
    packed::Decoder decoder(body, scratch_);
    DataCounter data;
    decoder.read(0, data);
    return {.type = decoder.question().type,
            .payload_bytes = decoder.question().name.size() + data.bytes,
            .parts = {.keys = decoder.key_size(),
                      .record_data = decoder.data_size(),
                      .record_overhead = decoder.size() - decoder.key_size() - decoder.data_size()},
            .body_bytes = decoder.size()};
  }

 private:
  packed::Encoder encoder_;
  Bytes staged_;
  mutable std::vector<uint8_t> scratch_;
};

}  // namespace

std::unique_ptr<Layout> make_packed() {
  return std::make_unique<Packed>();
}

}  // namespace dnscachesim::cache
