// Cloudflare's 1.1.1.1, as far as it has been published.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::big_pineapple {

std::vector<Profile> rows() {
  return {{.name = "big-pineapple",
           .since = "2026",
           .counter = "not published",
           .policy = "arc",
           .layout = "wire-records"}};
}

}  // namespace dnscachesim::replay::profile::big_pineapple
