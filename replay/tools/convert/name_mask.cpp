#include "replay/tools/convert/name_mask.h"

#include <algorithm>

#include "cache/key.h"
#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {
namespace {

constexpr size_t kRecentNames = size_t{1} << 14;

// Whether the first label is public by its own spelling, and not through a rule such as `*.ck`.
bool is_listed(wire::Name name) {
  const Bytes label = name.first_label();
  // Some countries have listed suffixes, such as co.za, without being listed themselves.
  const auto is_letter = [](uint8_t byte) { return byte >= 'a' && byte <= 'z'; };
  if (name.size() == 4 && std::ranges::all_of(label, is_letter)) return true;
  if (!is_icann_suffix(name)) return false;
  wire::NameBuffer sibling{1, '_'};
  const uint8_t* end = put_bytes(&sibling[2], name.parent().bytes());
  return !is_icann_suffix(wire::Name({sibling.data(), end}));
}

}  // namespace

NameMask::NameMask(const Cipher& cipher)
    : root_{.size = 1, .is_public = true, .below = cipher}, recent_(kRecentNames) {}

wire::Name NameMask::apply(wire::Name name, wire::NameBuffer& out) {
  const Masked& entry = find_or_mask(wire::fold_case(name, out.data()));
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_capital = name.data()[i] >= 'A' && name.data()[i] <= 'Z';
    out[i] = is_capital ? entry.masked[i] - ('a' - 'A') : entry.masked[i];
  }
  return wire::Name({out.data(), name.size()});
}

// The result lasts until the next call.
const NameMask::Masked& NameMask::find_or_mask(wire::Name folded) {
  if (folded.is_root()) return root_;
  Masked& slot = recent_[cache::stable_hash(folded.bytes()) % kRecentNames];
  if (same_bytes({slot.plain.data(), slot.size}, folded.bytes())) return slot;

  const Masked& parent = find_or_mask(folded.parent());  // perhaps in the same slot
  const Bytes label = folded.bytes().first(1 + folded.first_label().size());
  Masked entry{.size = static_cast<uint8_t>(folded.size()), .below = parent.below.derive(label)};
  put_bytes(entry.plain.data(), folded.bytes());
  put_bytes(put_bytes(entry.masked.data(), label), {parent.masked.data(), parent.size});
  entry.is_public = !mask_first_label(entry, parent);
  return slot = entry;
}

// False if the label stays. Permuting again until the result is no listed suffix keeps the mapping
// one to one (cycle walking), since the listed ones map to themselves.
bool NameMask::mask_first_label(Masked& entry, const Masked& parent) {
  const wire::Name name({entry.masked.data(), entry.size});
  const auto is_public = [&] { return parent.is_public && is_listed(name); };
  if (is_public()) return false;
  const Cipher cipher = parent.below.derive({});
  do {
    cipher.permute(std::span(entry.masked).subspan(1, entry.masked[0]), Alphabet::of_labels());
  } while (is_public());
  return true;
}

}  // namespace dnscachesim::replay
