// A cache of one layout that stores any response exactly as it is.
#pragma once

#include <stdexcept>

#include "cache/cache.h"
#include "cache/rules/key_rule.h"

namespace dnscachesim::cache {

std::unique_ptr<Layout> make_whole_message();

/// The registry's layouts, and the worked example.
inline std::vector<LayoutInfo> layouts_under_test() {
  std::vector<LayoutInfo> all(layouts().begin(), layouts().end());
  all.push_back({"whole-message", "the worked example", make_whole_message});
  return all;
}

inline wire::Message parsed(Bytes bytes) {
  wire::Message message;
  if (message.parse(bytes) != wire::ParseError::kNone) throw std::runtime_error("malformed");
  return message;
}

class Shelf {
 public:
  explicit Shelf(const LayoutInfo& layout, Capacity capacity = {})
      : cache_(layout.make(), policy_named("lru").make, capacity) {}

  /// At second 0. The response's key is then the one that `respond` looks up.
  bool store(Bytes response) {
    const wire::Message message = parsed(response);
    TagBuffer tag;
    key_ = Key::encode(key_fields_of(message, tag), key_buffer_.data());
    const wire::Answer answer = reader_.read(message, key_.name());
    uint32_t least_ttl = UINT32_MAX;
    for (const wire::Record& record : answer.records) least_ttl = std::min(least_ttl, record.ttl);
    return cache_.store(key_, answer, {.expiry = least_ttl}, cache_.find(key_));
  }

  Bytes respond(const Query& query, uint32_t now = 0) {
    const Handle entry = cache_.find(key_);
    if (entry == kNoHandle) throw std::runtime_error("the entry is not there");
    return cache_.respond(entry, key_.hash(), query, now, writer_);
  }

  Cache& cache() { return cache_; }

 private:
  Cache cache_;
  KeyBuffer key_buffer_{};
  Key key_;
  wire::AnswerReader reader_;
  ResponseWriter writer_;
};

}  // namespace dnscachesim::cache
