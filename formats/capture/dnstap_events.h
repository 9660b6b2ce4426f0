// Makes events of dnstap frames, whether a file or a socket gave them.
#pragma once

#include "formats/capture/dnstap_frame.h"
#include "formats/capture/link.h"

namespace dnscachesim::formats {

class DnstapEvents {
 public:
  explicit DnstapEvents(ReadContext& context) : context_(context) {}

  /// Appends the frame's event, which borrows from it, or counts why that is skipped. False, with
  /// nothing counted, if the bytes are no dnstap frame.
  bool add(Bytes bytes, Batch& batch) {
    Event& event = batch.add();
    DnstapFrame frame;
    if (!frame.decode(bytes, event)) {
      batch.events.pop_back();
      return false;
    }
    if (const std::optional<Skip> reason = complete(frame, event)) {
      context_.log.skipped.add(*reason);
      batch.events.pop_back();
    }
    return true;
  }

 private:
  std::optional<Skip> complete(const DnstapFrame& frame, Event& event) {
    const std::string& wanted = context_.options.identity;
    const std::string_view identity = as_text(frame.identity);
    if (identity != last_identity_) note_identity(identity);
    if (!wanted.empty() && identity != wanted) return Skip::kOtherIdentity;
    if (frame.message.empty()) return Skip::kNoDnsMessage;
    if (event.message.parse(frame.message) != wire::ParseError::kNone) return Skip::kMalformedDns;
    if (!frame.time_ns) ++context_.log.untimed;
    event.time_ns = time_ns_ = frame.time_ns.value_or(time_ns_);
    return std::nullopt;
  }

  [[gnu::noinline]] void note_identity(std::string_view identity) {
    last_identity_ = identity;
    context_.log.note_identity(identity);
  }

  ReadContext& context_;
  std::string last_identity_;
  int64_t time_ns_ = 0;  // of the last frame that had one
};

}  // namespace dnscachesim::formats
