#include "formats/log/json.h"

#include "formats/log/output.h"

namespace dnscachesim::formats::log {

Json JsonObject::find_nested(std::string_view key) const {
  const std::string_view outer = take_until(key, '.');
  return JsonObject((*this)[outer])[key];
}

JsonObject JsonObject::dotted_part(std::string_view key) const {
  JsonObject dotted;
  for (Member member = first_; is_object_ && member != end_; ++member) {
    const std::string_view own = member.key();
    const size_t size = key_start_.size() + key.size();
    if (own.size() <= size || own[size] != '.' || !own.starts_with(key_start_) ||
        own.substr(key_start_.size(), key.size()) != key) {
      continue;
    }
    if (!dotted) {
      dotted.first_ = dotted.next_ = member;
      dotted.key_start_ = own.substr(0, size + 1);
      dotted.is_object_ = true;
    }
    ++(dotted.end_ = member);
  }
  return dotted;
}

JsonObject JsonLine::parse(std::string_view line) {
  const size_t start = line.find('{');
  if (start == kNotFound) return {};
  line = trim(line.substr(start, line.size() - start - (line.ends_with(',') ? 1 : 0)));
  simdjson::dom::element root;
  if (parser_.parse(line.data(), line.size()).get(root) != simdjson::SUCCESS) return {};
  return Json(root);
}

bool read_json_time(Json value, Entry& entry, Output& output) {
  const std::optional<double> count = value.is_text() ? std::nullopt : value.number();
  return count ? output.read_time(*count, entry) : output.read_time(value.text(), entry);
}

bool reject_if_has(std::string_view key, std::string_view line, Output& output) {
  if (!contains(line, key)) return false;
  output.reject("JSON object", line);
  return true;
}

std::string explain_json(std::string_view key, std::string_view line) {
  if (!contains(line, key)) return {};
  return "this looks like a JSON query log, but the line is not one whole record; write one "
         "object to a line, as `jq -c .` does (`jq -c '.[]'` for an array)";
}

}  // namespace dnscachesim::formats::log
