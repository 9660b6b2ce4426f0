#include "cli/report/value.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace dnscachesim::cli {

Value::Value() = default;
Value::Value(double real) : kind_(std::isfinite(real) ? Kind::kReal : Kind::kNull), real_(real) {}
Value::Value(std::string text) : kind_(Kind::kText), text_(std::move(text)) {}
Value::Value(Kind kind, uint64_t whole) : kind_(kind), whole_(whole) {}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::list() {
  return {Kind::kList, 0};
}

Value Value::object() {
  return {Kind::kObject, 0};
}

Value& Value::operator[](std::string_view key) {
  if (is_null()) kind_ = Kind::kObject;
  if (!is_object()) throw std::logic_error("only an object has members: " + std::string(key));
  const auto found = std::ranges::find(members_, key, &Member::key);
  if (found != members_.end()) return found->value;
  return members_.emplace_back(Member{std::string(key), {}}).value;
}

Value& Value::append(Value item) {
  if (is_null()) kind_ = Kind::kList;
  if (!is_list()) throw std::logic_error("only a list has items");
  return members_.emplace_back(Member{{}, std::move(item)}).value;
}

const Value& Value::at(std::string_view path) const {
  static const Value null;
  if (!is_object()) return null;
  const auto whole = std::ranges::find(members_, path, &Member::key);
  if (whole != members_.end()) return whole->value;
  const size_t dot = path.find('.');
  return dot == std::string_view::npos ? null : at(path.substr(0, dot)).at(path.substr(dot + 1));
}

double Value::number() const {
  if (kind_ == Kind::kCount) return static_cast<double>(whole_);
  if (kind_ == Kind::kNegative) return static_cast<double>(static_cast<int64_t>(whole_));
  if (kind_ == Kind::kReal) return real_;
  throw std::runtime_error("a number is missing");
}

uint64_t Value::count() const {
  if (kind_ == Kind::kCount) return whole_;
  throw std::runtime_error("a count is missing");
}

const std::string& Value::text() const {
  if (is_text()) return text_;
  throw std::runtime_error("a string is missing");
}

bool operator==(const Value& a, const Value& b) {
  if (a.kind_ != b.kind_) return a.is_number() && b.is_number() && a.number() == b.number();
  if (a.kind_ == Value::Kind::kReal) return a.real_ == b.real_;
  return a.whole_ == b.whole_ && a.text_ == b.text_ && a.members_ == b.members_;
}

}  // namespace dnscachesim::cli
