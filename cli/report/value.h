// A result's data, in the shape of JSON. Members keep their order and their addresses.
#pragma once

#include <concepts>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

class Value {
 public:
  enum class Kind : uint8_t { kNull, kBool, kCount, kNegative, kReal, kText, kList, kObject };
  struct Member;

  Value();
  /// Not-a-number and the infinities, as from a rate of nothing, become null.
  Value(double real);
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  template <std::integral T>
  Value(T whole) : Value(kind_of(whole), static_cast<uint64_t>(whole)) {}
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}
  template <typename T>
  Value(const std::vector<T>& items) : Value(list()) {
    for (const T& item : items) append(item);
  }
  static Value list();
  static Value object();

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  /// The member of that name, made if need be. A null value becomes an object.
  Value& operator[](std::string_view key);
  /// Adds an item and returns it. A null value becomes a list.
  Value& append(Value item = {});

  /// Follows keys with dots between them, such as `cache.hit_rate`. Null if there is none.
  const Value& at(std::string_view path) const;
  /// An object's members, or a list's items under empty keys.
  const std::list<Member>& members() const { return members_; }

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::kNull; }
  bool is_number() const { return kind_ >= Kind::kCount && kind_ <= Kind::kReal; }
  bool is_text() const { return kind_ == Kind::kText; }
  bool is_list() const { return kind_ == Kind::kList; }
  bool is_object() const { return kind_ == Kind::kObject; }
  bool is_true() const { return kind_ == Kind::kBool && whole_ != 0; }

  /// These throw `std::runtime_error` for a value of another kind.
  double number() const;
  uint64_t count() const;
  const std::string& text() const;

  friend bool operator==(const Value& a, const Value& b);

 private:
  Value(Kind kind, uint64_t whole);

  template <std::integral T>
  static Kind kind_of(T whole) {
    if constexpr (std::same_as<T, bool>) return Kind::kBool;
    if constexpr (std::signed_integral<T>) return whole < 0 ? Kind::kNegative : Kind::kCount;
    return Kind::kCount;
  }

  Kind kind_ = Kind::kNull;
  uint64_t whole_ = 0;  // two's complement for `kNegative`
  double real_ = 0;
  std::string text_;
  std::list<Member> members_;
};

struct Value::Member {
  std::string key;
  Value value;

  friend bool operator==(const Member&, const Member&) = default;
};

}  // namespace dnscachesim::cli
