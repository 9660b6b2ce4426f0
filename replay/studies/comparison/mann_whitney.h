// The two-sided rank test of Mann and Whitney (1947), which assumes nothing about distributions.
#pragma once

#include <span>

namespace dnscachesim::replay {

/// The chance that samples of one distribution would rank at least as far apart as `a` and `b` do.
/// Exact, ties included, up to 60 samples in all; from the normal approximation beyond.
double mann_whitney_p(std::span<const double> a, std::span<const double> b);

/// The least that `mann_whitney_p` can be for untied samples of these sizes.
double least_mann_whitney_p(size_t a_size, size_t b_size);

}  // namespace dnscachesim::replay
