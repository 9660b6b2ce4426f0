// The ladder: the steps that Cloudflare published in August 2026 for the cache of 1.1.1.1. Each is
// the one before it, but for one idea. docs/layouts.md has a diagram of each.
#include "cache/layout/ladder/ladder_layout.h"
#include "cache/layout/ladder/wire_buffer.h"

namespace dnscachesim::cache {
namespace ladder {
namespace {

// 0. Growable lists of parsed records, each with its own owner and a variant as large as NAPTR.
struct Baseline {
  template <typename T>
  using List = Growable<T>;
  template <typename Step>
  using Records = ThreeLists<Step>;
  using Flags = SeparateFlags;
  using Owner = OwnedName;
  using Data = ParsedData<Inline>;
};
static_assert(sizeof(Entry<Baseline>) == 232);
static_assert(sizeof(Baseline::Data) == 144 && sizeof(ParsedRecord<Baseline>) == 168);

// 1. An entry never changes, so its eight lists need no capacity.
struct BoxedSlices : Baseline {
  template <typename T>
  using List = Slice<T>;
};
static_assert(sizeof(Entry<BoxedSlices>) == sizeof(Entry<Baseline>) - 64);

// 2. One list and two offsets take 28 bytes less than three lists; bit flags save 4 with padding.
struct MergedSections : BoxedSlices {
  template <typename Step>
  using Records = OneList<Step>;
  using Flags = BitFlags;
};
static_assert(sizeof(Slice<uint8_t>) + sizeof(SectionOffsets) ==
              sizeof(ThreeLists<BoxedSlices>) - 28);
static_assert(sizeof(Entry<MergedSections>) == sizeof(Entry<BoxedSlices>) - 28 - 4);

// 3. Most owners are the question's name, which the key already holds.
struct ElidedOwners : MergedSections {
  using Owner = ElidedName;
};
static_assert(sizeof(ParsedRecord<ElidedOwners>) == 160);

// 4. Most records are addresses, so only those stay inside the variant.
struct BoxedVariants : ElidedOwners {
  using Data = ParsedData<Boxed>;
};
static_assert(sizeof(BoxedVariants::Data) == 24 && sizeof(ParsedRecord<BoxedVariants>) == 40);

// 5. Records are stored as they are sent.
struct WireRecords : BoxedVariants {
  template <typename Step>
  using Records = WireBuffer;
};
static_assert(sizeof(Entry<WireRecords>) == 136);

template <typename Step>
std::unique_ptr<Layout> make() {
  return std::make_unique<LadderLayout<Step>>();
}

}  // namespace
}  // namespace ladder

std::unique_ptr<Layout> make_baseline() {
  return ladder::make<ladder::Baseline>();
}
std::unique_ptr<Layout> make_boxed_slices() {
  return ladder::make<ladder::BoxedSlices>();
}
std::unique_ptr<Layout> make_merged_sections() {
  return ladder::make<ladder::MergedSections>();
}
std::unique_ptr<Layout> make_elided_owners() {
  return ladder::make<ladder::ElidedOwners>();
}
std::unique_ptr<Layout> make_boxed_variants() {
  return ladder::make<ladder::BoxedVariants>();
}
std::unique_ptr<Layout> make_wire_records() {
  return ladder::make<ladder::WireRecords>();
}

}  // namespace dnscachesim::cache
