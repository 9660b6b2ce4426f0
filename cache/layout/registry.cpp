#include "cache/registry.h"

#include "cache/layout/layout.h"

namespace dnscachesim::cache {

// Each is defined in its layout's source file.
std::unique_ptr<Layout> make_baseline();
std::unique_ptr<Layout> make_boxed_slices();
std::unique_ptr<Layout> make_merged_sections();
std::unique_ptr<Layout> make_elided_owners();
std::unique_ptr<Layout> make_boxed_variants();
std::unique_ptr<Layout> make_wire_records();
std::unique_ptr<Layout> make_packed();
std::unique_ptr<Layout> make_dense();

std::span<const LayoutInfo> layouts() {
  static constexpr auto kLayouts = std::to_array<LayoutInfo>({
      {"baseline", "growable lists of parsed records", make_baseline, true},
      {"boxed-slices", "exact-size lists", make_boxed_slices, true},
      {"merged-sections", "one record list with two offsets, and bit flags", make_merged_sections,
       true},
      {"elided-owners", "no owner where it is the question's name", make_elided_owners, true},
      {"boxed-variants", "only addresses stay inside a record", make_boxed_variants, true},
      {"wire-records", "records as bytes in one buffer", make_wire_records, true},
      {"packed", "one run of bytes for key and records", make_packed},
      {"dense", "names in a code of common fragments, and shorter data", make_dense},
  });
  return kLayouts;
}

const LayoutInfo& layout_named(std::string_view name) {
  return row_named(layouts(), "layout", name);
}

bool is_layout_name(std::string_view name) {
  return std::ranges::count(layouts(), name, &LayoutInfo::name) > 0;
}

}  // namespace dnscachesim::cache
