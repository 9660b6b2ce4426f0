// The lines that give each resolver a cache of at least a given size.
#pragma once

#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay::configuration {

using Lines = std::vector<std::string>;

Lines unbound(const CacheSize& size);
Lines bind(const CacheSize& size);
Lines pdns(const CacheSize& size);
Lines pdns_yaml(const CacheSize& size);
Lines knot(const CacheSize& size);
Lines knot_yaml(const CacheSize& size);
Lines dnsdist(const CacheSize& size);
Lines coredns(const CacheSize& size);

}  // namespace dnscachesim::replay::configuration
