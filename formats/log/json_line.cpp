#include "formats/log/json_line.h"

namespace dnscachesim::formats::log {
namespace {

// These bound the memory and time that a log with ever new keys can take. What lies past them is
// read without being learned.
constexpr size_t kMostPlaces = 4096;
constexpr ptrdiff_t kMostStepsFromPlace = 32;
constexpr size_t kLongestText = 256;  // of a step, a place or a wanted path

struct Opening {
  JsonType type;
  size_t size;  // of the part that is the same in all values of the type
};

Opening opening_of(char first) {
  switch (first) {
    case '"':
      return {JsonType::kString, 1};
    case '{':
      return {JsonType::kObject, 1};
    case '[':
      return {JsonType::kArray, 1};
    case 't':
      return {JsonType::kTrue, 4};
    case 'f':
      return {JsonType::kFalse, 5};
    case 'n':
      return {JsonType::kNull, 4};
    default:
      return {JsonType::kNumber, 0};
  }
}

}  // namespace

// Walks one object that is known to be valid, and adds its members and steps to the `JsonLine`.
class JsonLine::Learner {
 public:
  Learner(JsonLine& json, const char* first)
      : json_(json), at_(first), step_start_(first), from_(&json.start_) {}

  void read() {
    ++at_;
    place_ = "{";
    read_members({});
    learn({}, at_);
  }

 private:
  // Passes over separators. False after the bracket that ends the array or object.
  bool has_item() {
    at_ += std::strspn(at_, " \t\r\n,:");
    if (*at_ != '}' && *at_ != ']') return true;
    ++at_;
    return false;
  }

  void read_members(const std::string& prefix) {
    const size_t outer = place_.size();
    while (has_item()) {
      const char* quote = at_;
      std::string_view name;
      at_ = json_.scalars_.read_string(quote + 1, name);
      place_.append(quote, at_);
      has_item();
      read_value(prefix + std::string(name));
      place_.resize(outer);
    }
  }

  void read_items(const std::string& path) {
    place_ += ',';
    while (has_item()) read_value(path);
  }

  void read_value(const std::string& path) {
    const auto [type, size] = opening_of(*at_);
    Step step{.type = type};
    if (path.size() < kLongestText) {
      const std::optional<JsonKey> key = json_.find_key_(path);
      step.is_wanted = key.has_value();
      if (key) step.key = *key;
    }
    const char* step_end = at_ + size;
    std::string_view content;
    at_ = json_.read_value(type, step_end, content);
    if (step.is_wanted) json_.members_[json_.member_count_++] = {step.key, {content, type}};

    const size_t outer = place_.size();
    const bool has_contents = type == JsonType::kObject || type == JsonType::kArray;
    if (has_contents) place_ += step_end[-1];
    if (step.is_wanted || !has_contents) take_step(std::move(step), step_end);
    if (type == JsonType::kObject) read_members(path.substr(0, kLongestText) + ".");
    if (type == JsonType::kArray) read_items(path.substr(0, kLongestText) + "[]");
    place_.resize(outer);
  }

  void take_step(Step step, const char* step_end) {
    const bool has_room = place_.size() <= kLongestText && json_.places_.size() < kMostPlaces;
    Steps* next = has_room ? &json_.places_[place_] : nullptr;
    step.next = next;
    if (has_room) learn(std::move(step), step_end);
    from_ = next;
    step_start_ = at_;
  }

  void learn(Step step, const char* step_end) {
    const auto size = static_cast<size_t>(step_end - step_start_);
    if (from_ == nullptr || size > kLongestText) return;
    const auto is_same = [&](const Step& other) {
      return other.size == size && other.starts(step_start_);
    };
    if (std::ranges::any_of(*from_, is_same)) return;
    step.set_text({step_start_, size});
    // The steps that are met first are likely the commonest, so they are tried first.
    const ptrdiff_t known = std::distance(from_->begin(), from_->end());
    const auto last = std::next(from_->before_begin(), std::min(known, kMostStepsFromPlace - 1));
    from_->erase_after(from_->insert_after(last, std::move(step)), from_->end());
  }

  JsonLine& json_;
  const char* at_;
  const char* step_start_;
  Steps* from_;  // null if that place is not kept
  std::string place_;
};

bool JsonLine::parse(std::string_view line) {
  const size_t first = size_before(line, is('{'));
  const size_t last = line.rfind('}');
  if (last == kNotFound || last < first) return false;
  const size_t size = last + 1 - first;
  if (padded_.size() < size + kLanes) {
    padded_.resize(size + kLanes);
    members_.resize(size);
  }
  std::fill_n(std::copy_n(&line[first], size, padded_.data()), kLanes, '\0');
  scalars_.clear();
  if (follow_steps(padded_.data(), padded_.data() + size)) return true;

  if (!scalars_.is_valid({padded_.data(), size})) return false;
  if (places_.size() == kMostPlaces) {
    start_.clear();
    places_.clear();
  }
  member_count_ = 0;
  Learner(*this, padded_.data()).read();
  return true;
}

void JsonLine::Step::set_text(std::string_view text) {
  size = static_cast<uint16_t>(text.size());
  for (; text.size() > kLanes; text.remove_prefix(kLanes)) {
    whole_blocks.push_back(load<Lanes>(text.data()));
  }
  std::memcpy(&last_block, text.data(), text.size());
  unused_lanes = static_cast<uint16_t>(kAllLanes << text.size());
}

// No step holds a NUL, so the comparison ends at the line's padding.
inline bool JsonLine::Step::starts(const char* at) const {
  if (size > kLanes) [[unlikely]] {
    for (const Lanes& block : whole_blocks) {
      if (bits_of(block == load<Lanes>(at)) != kAllLanes) return false;
      at += kLanes;
    }
  }
  return (bits_of(last_block == load<Lanes>(at)) | unused_lanes) == kAllLanes;
}

inline const char* JsonLine::read_value(JsonType type, const char* at, std::string_view& content) {
  if (type == JsonType::kString) return scalars_.read_string(at, content);
  if (type == JsonType::kNumber) return scalars_.read_number(at, content);
  content = {};
  return at;
}

[[gnu::flatten]] bool JsonLine::follow_steps(const char* at, const char* end) {
  JsonMember* member = members_.data();
  const Steps* place = &start_;
  for (auto step = place->begin(); step != place->end();) {
    const char* after =
        step->starts(at) ? read_value(step->type, at + step->size, member->value.content) : nullptr;
    if (after == nullptr) [[unlikely]] {
      ++step;
      continue;
    }
    if (step->next == nullptr) {
      member_count_ = static_cast<size_t>(member - members_.data());
      return after == end;
    }
    member->key = step->key;
    member->value.type = step->type;
    member += step->is_wanted ? 1 : 0;
    at = after;
    place = step->next;
    step = place->begin();
  }
  return false;
}

}  // namespace dnscachesim::formats::log
