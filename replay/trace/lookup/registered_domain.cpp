#include "replay/trace/lookup/registered_domain.h"

#include <libpsl.h>

#include <algorithm>
#include <stdexcept>

namespace dnscachesim::replay {
namespace {

using NameText = std::array<char, wire::kMaxNameSize>;

const psl_ctx_t* suffix_list() {
  const psl_ctx_t* list = psl_builtin();
  if (list == nullptr) throw std::runtime_error("libpsl was built without the Public Suffix List");
  return list;
}

// One character per byte, so that an offset in the text is an offset in the name. Not for the root.
NameText text_of(wire::Name name) {
  NameText text{};
  char* end = text.data();
  for (wire::Name rest = name; !rest.is_root(); rest = rest.parent()) {
    end = std::ranges::transform(rest.first_label(), end, [](uint8_t byte) {
            return byte > ' ' && byte <= '~' && byte != '.' ? static_cast<char>(byte) : '_';
          }).out;
    *end++ = '.';
  }
  end[-1] = '\0';
  return text;
}

}  // namespace

wire::Name registered_domain(wire::Name name) {
  if (name.is_root()) return name;
  const NameText text = text_of(name);
  const char* domain = psl_registrable_domain(suffix_list(), text.data());
  if (domain == nullptr) return name;
  return wire::Name(name.bytes().subspan(static_cast<size_t>(domain - text.data())));
}

bool is_icann_suffix(wire::Name name) {
  return !name.is_root() && psl_is_public_suffix2(suffix_list(), text_of(name).data(),
                                                  PSL_TYPE_ICANN | PSL_TYPE_NO_STAR_RULE) != 0;
}

}  // namespace dnscachesim::replay
