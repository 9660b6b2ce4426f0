// Notices an input that holds the same traffic as another, such as a converted copy beside its
// source.
#pragma once

#include "formats/reader.h"

namespace dnscachesim::formats {

/// A message with the time, endpoints, ID and question of one in another input is that one, and is
/// left out. Where a copy lacks or hides some of these, a warning is all that can be had.
class Repeats {
 public:
  explicit Repeats(ReadLog& log) : log_(log) {}

  /// Inputs are numbered from 0, as they are added.
  void add_input(std::string name) { inputs_.push_back({std::move(name)}); }
  /// Takes the events of inputs that overlap, in about the order of their times.
  bool is_copy(const Event& event, size_t input);

 private:
  // The latest hashes, and where they came from.
  class Recent {
   public:
    /// The other input that has had this hash, if any.
    std::optional<size_t> add(uint64_t hash, size_t input);

   private:
    std::vector<std::pair<uint64_t, size_t>> slots_;
  };

  struct Input {
    std::string name;
    uint64_t lookups = 0;  // while it overlapped another
    uint64_t alike = 0;
    bool has_warned = false;
  };

  void count_alike(size_t input, size_t other, bool is_same);

  ReadLog& log_;
  std::vector<Input> inputs_;
  Recent messages_;
  Recent likenesses_;  // of what any copy keeps
};

}  // namespace dnscachesim::formats
