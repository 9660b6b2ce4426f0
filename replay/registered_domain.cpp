#include "replay/registered_domain.h"

#include <libpsl.h>

#include <algorithm>
#include <stdexcept>

namespace dnscachesim::replay {

wire::Name registered_domain(wire::Name name) {
  if (name.is_root()) return name;
  const psl_ctx_t* list = psl_builtin();
  if (list == nullptr) throw std::runtime_error("libpsl was built without the Public Suffix List");

  // One character per byte, so that an offset in the text is an offset in the name.
  std::array<char, wire::kMaxNameSize> text{};
  char* end = text.data();
  for (wire::Name rest = name; !rest.is_root(); rest = rest.parent()) {
    end = std::ranges::transform(rest.first_label(), end, [](uint8_t byte) {
            return byte > ' ' && byte <= '~' && byte != '.' ? static_cast<char>(byte) : '_';
          }).out;
    *end++ = '.';
  }
  end[-1] = '\0';
  const char* domain = psl_registrable_domain(list, text.data());
  if (domain == nullptr) return name;
  return wire::Name(name.bytes().subspan(static_cast<size_t>(domain - text.data())));
}

}  // namespace dnscachesim::replay
