// The entry that all steps of the ladder share. A step chooses the types of its fields.
#pragma once

#include "cache/key.h"
#include "cache/layout/ladder/records.h"
#include "cache/rules/lifetime.h"

namespace dnscachesim::cache::ladder {

struct SeparateFlags {
  bool authentic_data;
  bool is_negative;
  bool is_signed;
};

struct BitFlags {
  bool authentic_data : 1;
  bool is_negative : 1;
  bool is_signed : 1;
};

template <typename Step>
struct StoredKey {
  using ByteList = typename Step::template List<uint8_t>;

  StoredKey(CountingHeap& heap, const KeyFields& key)
      : name(heap, key.name.bytes()),
        tag(heap, key.tag),
        type(key.type),
        rclass(key.rclass),
        authenticated(key.authenticated) {}

  KeyFields fields() const {
    return {wire::Name(name.items()), type, rclass, authenticated, tag.items()};
  }

  ByteList name;
  ByteList tag;
  uint16_t type;
  uint16_t rclass;
  bool authenticated;
};

struct StoredError {
  uint16_t code;
  uint16_t text_size;
};

/// The texts of all errors, end to end, in the workshop's scratch.
inline Bytes joined_texts(const Workshop& shop, std::span<const wire::ExtendedError> errors) {
  size_t size = 0;
  for (const wire::ExtendedError& error : errors) {
    if (shop.scratch.size() < size + error.text.size())
      shop.scratch.resize(size + error.text.size());
    put_bytes(shop.scratch.data() + size, error.text);
    size += error.text.size();
  }
  return {shop.scratch.data(), size};
}

inline uint32_t least_ttl(std::span<const wire::Record> records) {
  return records.empty() ? 0 : std::ranges::min(records, {}, &wire::Record::ttl).ttl;
}

/// Eight fields are lists: the key's name and tag, three sections, and the three before `records`.
/// Answering reads only some fields; the others are here because the modelled cache has them.
template <typename Step>
struct Entry {
  template <typename T>
  using List = typename Step::template List<T>;

  Entry(const Workshop& shop, const KeyFields& fields, const wire::Answer& answer, uint32_t expiry)
      : key(shop.heap, fields),
        errors(shop.heap, answer.errors,
               [](const wire::ExtendedError& error) {
                 return StoredError{error.code, static_cast<uint16_t>(error.text.size())};
               }),
        error_texts(shop.heap, joined_texts(shop, answer.errors)),
        records(shop, answer.records),
        ttl(least_ttl(answer.records)),
        rcode(answer.rcode),
        flags{answer.authentic_data, kind_of(answer, fields.type) == AnswerKind::kNegative,
              has_dnssec_proofs(answer.records, fields.type)},
        inception(int64_t{expiry} - ttl),
        timestamp(inception) {}

  void visit_blocks(BlockVisitor& visit) const {
    key.name.visit_blocks(visit);
    key.tag.visit_blocks(visit);
    origin.visit_blocks(visit);
    errors.visit_blocks(visit);
    error_texts.visit_blocks(visit);
    records.visit_blocks(visit);
  }

  StoredKey<Step> key;
  List<uint8_t> origin;  ///< the server that answered; empty, as a client's response does not say
  List<StoredError> errors;
  List<uint8_t> error_texts;
  [[no_unique_address]] typename Step::template Records<Step> records;  // `ttl` may use its padding
  uint32_t ttl;  ///< the least among the records
  uint32_t hits = 0;
  uint16_t rcode;
  typename Step::Flags flags;
  int64_t inception;  ///< by a steady clock
  int64_t timestamp;  ///< by the wall clock, which in a replay is the same one
};

}  // namespace dnscachesim::cache::ladder
