// Turns a stored answer into the response to one query.
#pragma once

#include "cache/key.h"
#include "cache/wire/message_builder.h"

namespace dnscachesim::cache {

/// What a response must echo or respect.
struct Query {
  uint16_t id = 0;
  uint16_t flags = wire::flag::kRecursionDesired;  ///< RD, CD and AD are read
  wire::Name name;                                 ///< in the client's letter case
  uint16_t type = 0;
  uint16_t qclass = wire::kClassIn;
  bool has_edns = false;
  bool dnssec_ok = false;
  std::optional<wire::ClientSubnet> subnet;   ///< echoed as it is, scope included
  size_t size_limit = wire::kMaxMessageSize;  ///< at least 512

  /// From a query or its response, either of which must have a question. Sets no size limit.
  static Query from(const wire::Message& message);
};

/// The cache calls `begin` and `finish`. In between, a layout calls `start` and then adds records
/// in section order; extended errors may come at any point and must stay valid until `finish`.
class ResponseWriter {
 public:
  void begin(const Query& query, KeyHash key);
  void start(uint16_t rcode, bool authentic_data);

  void add(const wire::Record& record) { append(record, record.owner); }
  /// For a record whose owner is the question's name; `record.owner` is not read.
  void add_for_question(const wire::Record& record) { append(record, std::nullopt); }
  void add_error(const wire::ExtendedError& error) { errors_.push_back(error); }

  /// Valid until the next `begin`.
  Bytes finish();

 private:
  // The RRset that is being written.
  struct Run {
    wire::MessageBuilder::Mark start;
    uint16_t type = 0;
    wire::Section section = wire::Section::kAnswer;
    size_t count = 0;
    size_t data_size = 0;  // if all its records have the same, else 0
    bool owned_by_question = false;
    wire::NameBuffer owner;
    size_t owner_size = 0;
  };

  void append(const wire::Record& record, std::optional<wire::Name> owner);
  bool continues_run(const wire::Record& record, std::optional<wire::Name> owner) const;
  void start_run(const wire::Record& record, std::optional<wire::Name> owner);
  void rotate_run();
  void give_up(wire::Section section);
  size_t opt_size() const;

  wire::MessageBuilder builder_;
  const Query* query_ = nullptr;
  uint16_t rcode_ = 0;
  wire::MessageBuilder::Mark after_question_;
  Run run_;
  bool is_full_ = false;
  std::vector<wire::ExtendedError> errors_;
  // Responses so far, by a few bits of the key, so that keys asked in turn each rotate.
  std::array<uint16_t, 1024> turns_{};
  uint16_t turn_ = 0;
};

}  // namespace dnscachesim::cache
