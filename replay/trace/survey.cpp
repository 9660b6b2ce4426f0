#include "replay/trace/survey.h"

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kFewestMessages = 2048;
constexpr uint64_t kMostMessages = 32768;
constexpr uint64_t kMessagesPerLookup = 8;
constexpr uint64_t kMostBytes = uint64_t{32} << 20;

}  // namespace

Survey::Survey(std::optional<uint64_t> lookup_limit)
    : most_messages_(std::clamp(
          std::min(lookup_limit.value_or(kMostMessages), kMostMessages) * kMessagesPerLookup,
          kFewestMessages, kMostMessages)) {}

void Survey::add(const formats::Batch& batch) {
  for (const formats::Event& event : batch.events) {
    if (copies_.empty() || copies_.back().full()) copies_.emplace_back();
    copies_.back().events.push_back(event);
    copies_.back().detach();
    if (is_complete()) continue;
    ++messages_;
    bytes_ += event.message.bytes().size();
  }
}

bool Survey::is_complete() const {
  return messages_ == most_messages_ || bytes_ >= kMostBytes;
}

std::vector<formats::Batch> Survey::conclude(LookupFilter& filter) {
  std::vector<const formats::Event*> events;
  for (const formats::Batch& copy : copies_) {
    for (const formats::Event& event : copy.events) events.push_back(&event);
  }
  events.resize(messages_);
  filter.survey(events);
  return std::move(copies_);
}

}  // namespace dnscachesim::replay
