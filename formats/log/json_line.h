// The wanted values of the JSON object on a line.
//
// One program writes all the lines of a log, so the text between one value and the next, such as
// `},"dns":{"id":`, is nearly always text that an earlier line had in the same place. A line is
// read by following such steps, which checks its syntax and names its values with one comparison
// each. A line that leaves the known steps is checked by simdjson, and its steps are learned.
#pragma once

#include <forward_list>
#include <map>
#include <span>
#include <vector>

#include "formats/log/json_scalars.h"

namespace dnscachesim::formats::log {

/// What the values at one path mean to a format.
struct JsonKey {
  uint8_t field = 0;  ///< of the format's own enumeration
  uint8_t group = 0;  ///< these two are the format's to use
  uint16_t number = 0;
};

struct JsonMember {
  JsonKey key;
  JsonValue value;
};

class JsonLine {
 public:
  /// Gives the key for a path such as `dns.flags.qr` or `answers[].Type`, if its values are wanted.
  /// Nested and dotted keys give the same path.
  using KeyFinder = std::optional<JsonKey> (*)(std::string_view path);

  explicit JsonLine(KeyFinder find_key) : find_key_(find_key) {}

  /// Reads the object in `line`, which a collector's prefix may precede and a comma follow. False
  /// if there is no valid one.
  bool parse(std::string_view line);

  /// In the line's order, with an array or object before its contents. They last until `parse`.
  std::span<const JsonMember> members() const { return {members_.data(), member_count_}; }

 private:
  struct Step;
  /// The ways on from one place: the start, a value, or the opening of a wanted array or object.
  using Steps = std::forward_list<Step>;

  struct Step {
    /// The text up to the next number or a string's content, or through any other value, in blocks.
    std::vector<Lanes> whole_blocks;
    Lanes last_block{};
    uint16_t unused_lanes = 0;  ///< of `last_block`, as bits
    uint16_t size = 0;
    JsonType type = JsonType::kNull;
    bool is_wanted = false;
    JsonKey key;
    const Steps* next = nullptr;  ///< null if the text ends the object

    void set_text(std::string_view text);
    bool starts(const char* at) const;
  };

  class Learner;

  bool follow_steps(const char* at, const char* end);
  const char* read_value(JsonType type, const char* at, std::string_view& content);

  KeyFinder find_key_;
  JsonScalars scalars_;
  Steps start_;
  std::map<std::string, Steps> places_;  // by the brackets and keys that lead there
  std::vector<char> padded_;
  std::vector<JsonMember> members_;  // has room for as many as the line has bytes
  size_t member_count_ = 0;
};

/// The key for `path`, where `paths` lists them in the order of the format's fields.
inline std::optional<JsonKey> find_in(std::span<const std::string_view> paths,
                                      std::string_view path) {
  const auto found = std::ranges::find(paths, path);
  if (found == paths.end()) return std::nullopt;
  return JsonKey{static_cast<uint8_t>(found - paths.begin())};
}

}  // namespace dnscachesim::formats::log
