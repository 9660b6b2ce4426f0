// Domain names under a keyed, one-to-one mapping.
#pragma once

#include <vector>

#include "cache/wire/name.h"
#include "replay/tools/convert/cipher.h"

namespace dnscachesim::replay {

/// Each label is permuted under a key that comes from the labels after it, so names share a suffix
/// afterwards exactly if they did before, and `www` differs from one domain to the next. Lengths
/// and letter case stay. So do ICANN's public suffixes, which tell where a registered domain
/// starts.
class NameMask {
 public:
  explicit NameMask(const Cipher& cipher);

  wire::Name apply(wire::Name name, wire::NameBuffer& out);

 private:
  // What is known of one name in lower case.
  struct Masked {
    uint8_t size = 0;        // 0 in a slot that is not used yet
    bool is_public = false;  // it is left as it is
    Cipher below;            // for the labels before it
    wire::NameBuffer plain{};
    wire::NameBuffer masked{};
  };

  const Masked& find_or_mask(wire::Name folded);
  static bool mask_first_label(Masked& entry, const Masked& parent);

  Masked root_;
  std::vector<Masked> recent_;  // by hash; it only saves time
};

}  // namespace dnscachesim::replay
