// What a resolver caches that no client is shown. The records are made up, and of a usual size.
#pragma once

#include "replay/resolver/capture/part_describer.h"
#include "replay/resolver/model/packed_answer.h"

namespace dnscachesim::replay {

/// Answers last until the next call.
class AssumedAnswers {
 public:
  /// As for `PartDescriber`.
  AssumedAnswers(const Model& model, const cache::LayoutInfo* sized_in)
      : model_(model), describer_(model, sized_in) {}

  /// No query has such a key, so a delegation answers none (RFC 2181 §5.4.1).
  static cache::Key delegation_key(wire::Name apex, cache::KeyBuffer& out);

  const AnswerPart& delegation(wire::Name apex, const Zone& zone);
  /// Of one of an operator's name servers. It, too, answers no query.
  Answer server_address(uint32_t run_by, uint8_t number);
  Answer denial(wire::Name name, uint16_t type, uint16_t rcode, wire::Name apex, const Zone& zone);
  /// Not assumed: the resolver makes it itself.
  Answer failure(const cache::Key& key);

 private:
  // Most zones share the few operators with low numbers, whose answers are made once.
  struct KeptAddress {
    std::vector<uint8_t> packed;
    AnswerUnpacker unpacker;
    Answer answer;
  };

  Answer make_server_address(uint32_t run_by, uint8_t number);
  void start();
  void add_record(wire::Name owner, uint16_t type, uint32_t ttl, Bytes data);
  Answer finish(const cache::KeyFields& key, uint16_t rcode);
  void add_part(Role role, const cache::KeyFields& key, uint16_t rcode);

  const Model& model_;
  PartDescriber describer_;
  std::vector<wire::Record> records_;
  std::vector<AnswerPart> parts_;
  std::array<cache::KeyBuffer, 2> keys_;
  std::vector<uint8_t> data_;
  std::vector<KeptAddress> kept_addresses_;
};

}  // namespace dnscachesim::replay
