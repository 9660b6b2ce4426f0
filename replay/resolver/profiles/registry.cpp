#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay {
namespace profile {

// Each is in the file of its name, and gives that resolver's rows.
// clang-format off
namespace unbound { std::vector<Profile> rows(); }
namespace bind { std::vector<Profile> rows(); }
namespace pdns { std::vector<Profile> rows(); }
namespace knot { std::vector<Profile> rows(); }
namespace dnsdist { std::vector<Profile> rows(); }
namespace coredns { std::vector<Profile> rows(); }
namespace big_pineapple { std::vector<Profile> rows(); }
// clang-format on

}  // namespace profile

std::span<const Profile> profiles() {
  static const std::vector<Profile> kRows = [] {
    std::vector<Profile> rows;
    for (const auto resolver :
         {profile::unbound::rows, profile::bind::rows, profile::pdns::rows, profile::knot::rows,
          profile::dnsdist::rows, profile::coredns::rows, profile::big_pineapple::rows})
      std::ranges::copy(resolver(), std::back_inserter(rows));
    return rows;
  }();
  return kRows;
}

}  // namespace dnscachesim::replay
