// The JSON object on a line, through simdjson.
#pragma once

#include <simdjson.h>

#include <tuple>
#include <utility>

#include "formats/log/fields.h"

namespace dnscachesim::formats::log {

class JsonObject;

/// A value, or the lack of one. It is read leniently, since exporters turn numbers into text.
class Json {
 public:
  Json() = default;
  explicit Json(simdjson::dom::element element) : element_(element), type_(element.type()) {}

  /// False for null too.
  explicit operator bool() const { return type_ != Type::NULL_VALUE; }
  bool is_text() const { return type_ == Type::STRING; }
  bool is_list() const { return type_ == Type::ARRAY; }
  bool is_object() const { return type_ == Type::OBJECT; }

  /// Calls `visit(item)` for each item, if this is a list.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    if (!is_list()) return;
    const simdjson::dom::array items = element_.get_array().value_unsafe();
    for (const simdjson::dom::element item : items) visit(Json(item));
  }

  /// Without blanks around it. Empty unless this is a string.
  std::string_view text() const {
    return is_text() ? trim(element_.get_string().value_unsafe()) : std::string_view();
  }
  std::optional<double> number() const {
    if (is_text()) return to_number<double>(text());
    double value = 0;
    return *this && element_.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }
  std::optional<uint32_t> whole() const {
    return is_text() ? parse_whole(text()) : to_whole(number().value_or(-1));
  }
  std::optional<uint16_t> uint16() const { return to_uint16(whole()); }
  bool is_true() const {
    if (type_ == Type::BOOL) return element_.get_bool().value_unsafe();
    return is_text() ? parse_truth(text()).value_or(false) : number() == 1;
  }
  Address address() const { return address_or_unknown(text()); }
  /// As JSON again.
  std::string written() const { return simdjson::minify(element_); }

 private:
  friend class JsonObject;
  using Type = simdjson::dom::element_type;

  simdjson::dom::element element_;
  Type type_ = Type::NULL_VALUE;
};

/// Keys are found soonest in the order in which they are written.
class JsonObject {
 public:
  JsonObject() = default;
  /// It has no members unless `value` is an object.
  JsonObject(Json value) {  // NOLINT(google-explicit-constructor)
    if (!value.is_object()) return;
    const simdjson::dom::object object = value.element_.get_object().value_unsafe();
    first_ = next_ = object.begin();
    end_ = object.end();
    is_object_ = true;
  }

  explicit operator bool() const { return is_object_; }

  /// `key` is not empty. One such as `id.orig_h` finds nested and dotted keys alike.
  [[gnu::always_inline]] Json operator[](std::string_view key) const {
    if (!is_object_) return {};
    for (auto [member, stop, is_last_pass] = std::tuple(next_, end_, false);; ++member) {
      if (member == stop && !std::exchange(is_last_pass, true)) {
        member = first_;
        stop = next_;
      }
      if (member == stop) return key.find('.') != kNotFound ? find_nested(key) : Json();
      if (!has_key(member, key)) continue;
      const Json value(member.value());
      next_ = ++member;
      return value;
    }
  }

  /// The object under `key`; or, where keys are dotted, the members whose keys start with it.
  [[gnu::always_inline]] JsonObject part(std::string_view key) const {
    const Json value = (*this)[key];
    return value ? JsonObject(value) : dotted_part(key);
  }

 private:
  using Member = simdjson::dom::object::iterator;

  [[gnu::always_inline]] bool has_key(const Member& member, std::string_view key) const {
    if (member.key_length() != key_start_.size() + key.size()) return false;
    const std::string_view own(member.key_c_str() + key_start_.size(), key.size());
    return own[0] == key[0] && own == key &&
           (key_start_.empty() || member.key().starts_with(key_start_));
  }
  JsonObject dotted_part(std::string_view key) const;
  Json find_nested(std::string_view key) const;

  Member first_;
  Member end_;
  mutable Member next_;
  std::string_view key_start_;  // of a part with dotted keys
  bool is_object_ = false;
};

class JsonLine {
 public:
  /// The object in `line`, which a collector's prefix may precede and a comma follow; false if
  /// there is no valid one. It and all that it gives last until the next call.
  JsonObject parse(std::string_view line);

 private:
  simdjson::dom::parser parser_;
};

class Output;
struct Entry;

/// Sets the entry's time, from text or from a count since 1970.
bool read_json_time(Json value, Entry& entry, Output& output);

/// For a line that is no JSON object. If it has the format's `key` it is damaged, and is claimed.
bool reject_if_has(std::string_view key, std::string_view line, Output& output);

/// For `Parser::explain`: says how to mend JSON that has `key` and is not one object to a line.
std::string explain_json(std::string_view key, std::string_view line);

}  // namespace dnscachesim::formats::log
