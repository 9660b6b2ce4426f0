#include "formats/socket/socket_reader.h"

#include "formats/capture/dnstap_events.h"
#include "formats/socket/receiver.h"

namespace dnscachesim::formats {
namespace {

using Clock = std::chrono::steady_clock;
using frame_streams::kLengthSize;

constexpr std::chrono::milliseconds kLongestSocketBatch{100};

class SocketReader final : public Reader {
 public:
  SocketReader(const SocketOptions& options, std::optional<uint32_t> duration_seconds,
               ReadContext& context, const ReadControl& control)
      : path_(options.path),
        log_(context.log),
        events_(context),
        inbox_(options.buffer_bytes),
        receiver_(options, duration_seconds, control, inbox_) {}

  bool read(Batch& batch) override {
    const Clock::time_point due = Clock::now() + kLongestSocketBatch;
    bool is_open = true;
    do {
      if (unread_.empty()) is_open = take_frames(due);
      while (!unread_.empty() && !batch.full()) read_frame(batch);
      batch.detach();
    } while (is_open && !batch.full() && Clock::now() < due);
    update_log();
    return is_open;
  }

  std::string format() const override { return "dnstap"; }
  bool is_live() const override { return true; }

 private:
  // False if there will never be any more.
  bool take_frames(Clock::time_point due) {
    const bool has_all = receiver_.has_ended();
    unread_ = frames_ = inbox_.take(has_all ? Clock::now() : due);
    return !has_all || !frames_.empty();
  }

  void read_frame(Batch& batch) {
    const Bytes frame = unread_.subspan(kLengthSize, load_be32(unread_.data()));
    unread_ = unread_.subspan(kLengthSize + frame.size());
    if (!events_.add(frame, batch)) inbox_.note_fault("sent a malformed frame");
  }

  void update_log() {
    log_.socket = inbox_.counts();
    for (const auto& [fault, count] : inbox_.take_faults()) {
      log_.skipped.add(Skip::kMalformedFrame, count);
      const std::string line = path_ + ": a sender " + std::string(fault);
      if (std::ranges::count(log_.damage, line) == 0) log_.damage.push_back(line);
    }
  }

  std::string path_;
  ReadLog& log_;
  DnstapEvents events_;
  Inbox::Frames frames_;
  Bytes unread_;  // of those
  Inbox inbox_;
  Receiver receiver_;
};

}  // namespace

std::unique_ptr<Reader> open_socket(const SocketOptions& options,
                                    std::optional<uint32_t> duration_seconds, ReadContext& context,
                                    const ReadControl& control) {
  return std::make_unique<SocketReader>(options, duration_seconds, context, control);
}

}  // namespace dnscachesim::formats
