#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay {
namespace profile {

// Each is in the file of its name, and gives that resolver's rows.
std::vector<Profile> unbound();
std::vector<Profile> bind();
std::vector<Profile> pdns();
std::vector<Profile> knot();
std::vector<Profile> dnsdist();
std::vector<Profile> coredns();
std::vector<Profile> big_pineapple();

}  // namespace profile

std::span<const Profile> profiles() {
  static const std::vector<Profile> kRows = [] {
    std::vector<Profile> rows;
    for (const auto resolver : {profile::unbound, profile::bind, profile::pdns, profile::knot,
                                profile::dnsdist, profile::coredns, profile::big_pineapple})
      std::ranges::copy(resolver(), std::back_inserter(rows));
    return rows;
  }();
  return kRows;
}

}  // namespace dnscachesim::replay
