// Records of 24 bytes, little-endian, with no header:
//
//   seconds (4) | object ID (8) | object size (4) | number of the next access, from 1, or -1 (8)
#include <algorithm>
#include <deque>

#include "cache/rules/key_rule.h"
#include "formats/write/little_endian.h"
#include "replay/tools/convert/lookup_writer.h"

namespace dnscachesim::replay {
namespace {

using formats::put_little_endian;

constexpr size_t kRecordSize = 24;
constexpr int64_t kNeverAgain = -1;

struct Request {
  uint64_t object = 0;
  int64_t number = 0;
  int64_t next_number = kNeverAgain;
  uint32_t second = 0;
  uint32_t size = 0;
};

class OracleGeneralWriter final : public formats::EventWriter {
 public:
  explicit OracleGeneralWriter(formats::ByteSink& sink) : sink_(sink) {}

  void write(const formats::Event& event) override {
    cache::TagBuffer tag;
    cache::KeyBuffer buffer;
    const cache::Key key =
        cache::Key::encode(cache::key_fields_of(event.message, tag), buffer.data());
    const int64_t second = std::min<int64_t>(event.time_ns / formats::kNanosPerSecond, UINT32_MAX);
    requests_.push_back({.object = cache::stable_hash(key.bytes()),
                         .number = static_cast<int64_t>(requests_.size()) + 1,
                         .second = static_cast<uint32_t>(second),
                         .size = static_cast<uint32_t>(event.message.bytes().size())});
  }

  void finish() override {
    link_accesses();
    for (const Request& request : requests_) {
      uint8_t* out = put_little_endian(sink_.room_for(kRecordSize), request.second);
      out = put_little_endian(put_little_endian(out, request.object), request.size);
      sink_.commit(put_little_endian(out, request.next_number));
    }
    sink_.finish();
  }

 private:
  // Sorting needs no more memory, and no choice of names can slow it.
  void link_accesses() {
    std::sort(requests_.begin(), requests_.end(), [](const Request& a, const Request& b) {
      return std::pair(a.object, a.number) < std::pair(b.object, b.number);
    });
    for (size_t i = 1; i < requests_.size(); ++i) {
      Request& before = requests_[i - 1];
      if (before.object == requests_[i].object) before.next_number = requests_[i].number;
    }
    std::sort(requests_.begin(), requests_.end(),
              [](const Request& a, const Request& b) { return a.number < b.number; });
  }

  formats::ByteSink& sink_;
  std::deque<Request> requests_;
};

}  // namespace

std::unique_ptr<formats::EventWriter> make_oracle_general_writer(formats::ByteSink& sink) {
  return std::make_unique<OracleGeneralWriter>(sink);
}

}  // namespace dnscachesim::replay
