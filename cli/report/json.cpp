#include "cli/report/json.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/report/report.h"

namespace dnscachesim::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMaxDepth = 64;

Json to_library(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kNull:
      return nullptr;
    case Value::Kind::kBool:
      return value.is_true();
    case Value::Kind::kCount:
      return value.count();
    case Value::Kind::kNegative:
      return static_cast<int64_t>(value.number());
    case Value::Kind::kReal:
      return value.number();
    case Value::Kind::kText:
      return value.text();
    case Value::Kind::kList:
    case Value::Kind::kObject:
      break;
  }
  Json json = value.is_list() ? Json::array() : Json::object();
  for (const auto& [key, member] : value.members()) {
    (value.is_list() ? json.emplace_back() : json[key]) = to_library(member);
  }
  return json;
}

Value from_library(const Json& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  Value value = json.is_array() ? Value::list() : Value::object();
  for (const auto& item : json.items()) {
    (json.is_array() ? value.append() : value[item.key()]) = from_library(item.value());
  }
  return value;
}

/// The first JSON document in a file, which must also be the last.
Value read_json(const std::string& path) {
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
  if (!file) throw std::runtime_error(std::strerror(errno));
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) throw std::runtime_error("not a saved result: it nests too deeply");
    return true;
  };
  try {
    return from_library(Json::parse(file.get(), limit_depth));
  } catch (const Json::exception&) {
    if (std::ferror(file.get()) != 0) throw std::runtime_error(std::strerror(errno));
    throw std::runtime_error("not valid JSON; save a result with --export FILE.json");
  }
}

bool has_result_keys(const Value& data) {
  return data.at("schema").kind() == Value::Kind::kCount && data.at("command").is_text();
}

}  // namespace

std::string to_json(const Value& value) {
  return to_library(value).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Value read_result(const std::string& path) {
  try {
    Value data = read_json(path);
    if (!has_result_keys(data)) {
      throw std::runtime_error("not a saved result: it has no schema or no command");
    }
    if (data.at("schema").count() != kSchema) {
      throw std::runtime_error(fmt::format("has schema {}, and this version reads schema {}",
                                           data.at("schema").count(), kSchema));
    }
    return data;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}: {}", path == "-" ? "standard input" : path, error.what()));
  }
}

bool is_saved_result(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  try {
    return has_result_keys(read_json(path));
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace dnscachesim::cli
