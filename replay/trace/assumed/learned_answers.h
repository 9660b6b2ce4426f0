// The answers in a capture, by question, for logs that hold none.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "cache/key.h"
#include "cache/rules/lifetime.h"

namespace dnscachesim::replay {

struct LearnedAnswer {
  std::vector<uint8_t> bytes;
  wire::Message response;  ///< a view of `bytes`
  uint32_t lifetime = 0;   ///< seconds
  bool is_negative = false;
};

/// Holds one response for each question: the one that lives longest, since a cache had counted
/// the TTLs of the others down.
class LearnedAnswers {
 public:
  /// Failures and truncated responses teach nothing.
  void learn(const wire::Message& response);

  /// Null if the question of `message` was not seen.
  const LearnedAnswer* find(const wire::Message& message);

  bool empty() const { return answers_.empty(); }

 private:
  struct KeyHasher {
    size_t operator()(const std::string& key) const;
  };

  const std::string& key_of(const wire::Message& message);

  std::unordered_map<std::string, LearnedAnswer, KeyHasher> answers_;
  wire::AnswerReader reader_;
  std::string key_;
};

}  // namespace dnscachesim::replay
