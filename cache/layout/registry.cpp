#include "cache/registry.h"

#include "cache/layout/layout.h"

namespace dnscachesim::cache {

// Each is defined in its layout's source file.
std::unique_ptr<Layout> make_packed();

std::span<const LayoutInfo> layouts() {
  static constexpr auto kLayouts = std::to_array<LayoutInfo>({
      {"packed", "one run of bytes for key and records", make_packed},
  });
  return kLayouts;
}

const LayoutInfo& layout_named(std::string_view name) {
  return row_named(layouts(), "layout", name);
}

}  // namespace dnscachesim::cache
