// Events are gathered into chunks. While the lanes mask one, the one before is written.
#include <future>

#include "cache/key.h"
#include "replay/tools/convert/anonymizer.h"
#include "replay/tools/convert/lookup_writer.h"

namespace dnscachesim::replay {
namespace {

constexpr size_t kLanes = 2;
constexpr size_t kEventsPerChunk = 4096;

class AnonymizingWriter final : public formats::EventWriter {
 public:
  AnonymizingWriter(Bytes secret, std::unique_ptr<formats::EventWriter> next, uint64_t& left_out)
      : next_(std::move(next)), left_out_(left_out) {
    for (size_t lane = 0; lane < kLanes; ++lane) anonymizers_.emplace_back(secret);
  }

  // A name keeps to one lane, which then knows its answers.
  void write(const formats::Event& event) override {
    const auto lane =
        static_cast<uint8_t>(cache::stable_hash(event.message.qname().bytes()) % kLanes);
    formats::Batch& batch = gathering_.lanes[lane];
    batch.events.emplace_back(event).message =
        event.message.moved_to(batch.keep(event.message.bytes()).data());
    gathering_.order.push_back(lane);
    if (gathering_.order.size() == kEventsPerChunk) pass_on();
  }

  void finish() override {
    pass_on();
    pass_on();
    next_->finish();
  }

 private:
  struct Chunk {
    std::array<formats::Batch, kLanes> lanes;
    std::vector<uint8_t> order;  // the lane of each event
  };

  void pass_on() {
    for (std::future<void>& lane : std::exchange(at_work_, {})) lane.get();
    std::swap(gathering_, masking_);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (!masking_.lanes[lane].events.empty())
        at_work_.push_back(std::async(std::launch::async, [this, lane] { mask(lane); }));
    }
    write_and_clear(gathering_);
  }

  // An event that cannot be masked loses its message.
  void mask(size_t lane) {
    formats::Batch& batch = masking_.lanes[lane];
    Anonymizer& anonymizer = anonymizers_[lane];
    for (formats::Event& event : batch.events) {
      event.client = anonymizer.apply(event.client);
      event.server = anonymizer.apply(event.server);
    }
    for (formats::Event& event : batch.events) {
      const std::optional<wire::Message> masked = anonymizer.apply(event.message);
      event.message =
          masked ? masked->moved_to(batch.keep(masked->bytes()).data()) : wire::Message();
    }
  }

  void write_and_clear(Chunk& chunk) {
    std::array<size_t, kLanes> written{};
    for (const uint8_t lane : chunk.order) {
      const formats::Event& event = chunk.lanes[lane].events[written[lane]++];
      if (event.message.bytes().empty()) {
        ++left_out_;
      } else {
        next_->write(event);
      }
    }
    for (formats::Batch& batch : chunk.lanes) batch.clear();
    chunk.order.clear();
  }

  std::unique_ptr<formats::EventWriter> next_;
  uint64_t& left_out_;
  std::vector<Anonymizer> anonymizers_;  // by lane
  Chunk gathering_;
  Chunk masking_;
  std::vector<std::future<void>> at_work_;  // last, since each waits for its thread when destroyed
};

}  // namespace

std::unique_ptr<formats::EventWriter> make_anonymizing_writer(
    Bytes secret, std::unique_ptr<formats::EventWriter> next, uint64_t& left_out) {
  return std::make_unique<AnonymizingWriter>(secret, std::move(next), left_out);
}

}  // namespace dnscachesim::replay
