#include "formats/log/json_scalars.h"

#include <simdjson.h>

namespace dnscachesim::formats::log {

struct JsonScalars::Library : simdjson::dom::parser {};

JsonScalars::JsonScalars() : library_(std::make_unique<Library>()) {}
JsonScalars::~JsonScalars() = default;

bool JsonScalars::is_valid(std::string_view text) {
  return library_->parse(text.data(), text.size()).error() == simdjson::SUCCESS;
}

const char* JsonScalars::read_unusual_string(const char* first, std::string_view& content) {
  const auto is_special = [](auto c) { return (c == '"') | (c == '\\') | (c == '\0'); };
  const char* end = find(first, is_special);
  while (*end == '\\' && end[1] != '\0') end = find(end + 2, is_special);
  const std::string_view quoted(first - 1, end + 1);
  if (library_->parse(quoted.data(), quoted.size()).get(content) != simdjson::SUCCESS)
    return nullptr;
  content = unescaped_.emplace_back(content);
  return end + 1;
}

const char* JsonScalars::read_unusual_number(const char* first, std::string_view& content) {
  content = {first, std::strspn(first, "0123456789+-.eE")};
  return is_valid(content) ? first + content.size() : nullptr;
}

}  // namespace dnscachesim::formats::log
