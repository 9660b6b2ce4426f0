// Builds the DNS messages that a log's entries stand for.
#pragma once

#include "cache/wire/message_builder.h"
#include "formats/log/entry.h"
#include "formats/log/record_text.h"

namespace dnscachesim::formats::log {

class EventBuilder {
 public:
  /// Appends the event to `batch`. `name` is the entry's. False if the message is not valid.
  bool add(const Entry& entry, wire::Name name, Batch& batch);

 private:
  Bytes build(const Entry& entry, wire::Name name);
  void add_records(const Entry& entry);
  void add_edns(const Entry& entry);

  wire::MessageBuilder builder_;
  RecordText record_text_;
};

}  // namespace dnscachesim::formats::log
