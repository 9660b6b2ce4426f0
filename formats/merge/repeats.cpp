#include "formats/merge/repeats.h"

#include <utility>

#include "cache/base/split_mix.h"

namespace dnscachesim::formats {
namespace {

constexpr uint64_t kFewestAlike = 10;

uint64_t hash_of(Bytes bytes) {
  return std::hash<std::string_view>()(as_text(bytes));
}

uint64_t hash_of(std::initializer_list<uint64_t> values) {
  uint64_t hash = 0;
  for (const uint64_t value : values) hash = mix_bits(hash + value);
  return hash;
}

}  // namespace

std::optional<size_t> Repeats::Recent::add(uint64_t hash, size_t input) {
  constexpr size_t kSlots = size_t{1} << 16;
  slots_.resize(kSlots);
  auto& slot = slots_[hash % kSlots];
  if (slot.first == hash && slot.second != input) return slot.second;
  slot = {hash, input};
  return std::nullopt;
}

bool Repeats::is_copy(const Event& event, size_t input) {
  const wire::Message& message = event.message;
  if (!message.has_question()) return false;
  const auto micros = static_cast<uint64_t>(event.time_ns / 1000);
  const uint64_t asked = hash_of({hash_of(message.qname().bytes()), hash_of(event.client.octets)});
  const uint64_t identity =
      hash_of({micros, asked, hash_of(event.server.octets), event.client_port, message.id(),
               message.qtype(), message.is_response() ? 1U : 0U});
  const bool is_same = event.client_port != 0 && messages_.add(identity, input);
  if (!message.is_response() && !event.stands_for_lookup) return is_same;

  ++inputs_[input].lookups;
  if (is_same) log_.skipped.add(Skip::kDuplicate);
  // An anonymized copy keeps only times and sizes, which tell enough if the times are fine.
  const uint64_t subject = micros % 1000 != 0 ? message.qname().size() : asked;
  if (const auto other = likenesses_.add(hash_of({micros, subject, message.qtype()}), input))
    count_alike(input, *other, is_same);
  return is_same;
}

// The copy may be a sample, and may come first.
void Repeats::count_alike(size_t input, size_t other, bool is_same) {
  for (Input* side : {&inputs_[input], &inputs_[other]}) {
    const bool is_mostly_alike = ++side->alike >= kFewestAlike && 2 * side->alike > side->lookups;
    if (!is_mostly_alike || std::exchange(side->has_warned, true)) continue;
    log_.warn("repeated_input", inputs_[other].name + " and " + inputs_[input].name +
                                    " seem to hold the same lookups, " +
                                    (is_same ? "which are counted once" : "which count twice") +
                                    "; give only one of them");
  }
}

}  // namespace dnscachesim::formats
