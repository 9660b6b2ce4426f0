// An answer as bytes, for keeping it longer than what it borrows from.
#pragma once

#include <utility>
#include <vector>

#include "replay/resolver/model/answer.h"

namespace dnscachesim::replay {

/// These two append to `out`.
void pack_key(const cache::Key& key, std::vector<uint8_t>& out);
void pack_answer(Answer answer, std::vector<uint8_t>& out);

/// These move `at` past what they read, and their results borrow from there.
template <typename T>
T unpack_value(const uint8_t*& at) {
  return load_native<T>(std::exchange(at, at + sizeof(T)));
}
cache::Key unpack_key(const uint8_t*& at);

class AnswerUnpacker {
 public:
  /// The result borrows from `packed`, and lasts until the next call.
  Answer unpack(const uint8_t* packed);

 private:
  wire::Answer unpack_contents(const uint8_t*& at, size_t part);
  void unpack_links(const uint8_t* at);

  std::vector<AnswerPart> parts_;
  std::vector<Link> links_;
  std::vector<Zone> zones_;
  std::vector<std::vector<wire::Record>> records_;  // by part
  std::vector<std::vector<wire::ExtendedError>> errors_;
};

}  // namespace dnscachesim::replay
