#include "cli/report/json.h"

#include <fmt/format.h>

#include <stdexcept>

namespace dnscachesim::cli {
namespace {

[[noreturn]] void reject(std::string_view path) {
  throw std::runtime_error(fmt::format("{} is missing or wrong", path));
}

}  // namespace

const Json& value_at(const Json& data, std::string_view path) {
  static const Json null;
  if (const auto whole = data.find(path); whole != data.end()) return *whole;
  const size_t dot = path.find('.');
  if (dot == std::string_view::npos) return null;
  return value_at(value_at(data, path.substr(0, dot)), path.substr(dot + 1));
}

double number_at(const Json& data, std::string_view path, double least) {
  const Json& value = value_at(data, path);
  if (!value.is_number() || value.get<double>() < least) reject(path);
  return value.get<double>();
}

uint64_t count_at(const Json& data, std::string_view path, uint64_t least) {
  const Json& value = value_at(data, path);
  if (!value.is_number_unsigned() || value.get<uint64_t>() < least) reject(path);
  return value.get<uint64_t>();
}

const std::string& text_at(const Json& data, std::string_view path) {
  const Json& value = value_at(data, path);
  if (!value.is_string()) reject(path);
  return value.get_ref<const std::string&>();
}

std::string json_text(const Json& data) {
  return data.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dnscachesim::cli
