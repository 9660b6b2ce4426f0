#include "cli/render/scale.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dnscachesim::cli {
namespace {

/// Lets a value that rounding has put a hair past a tick count as on it.
constexpr double kSlack = 1e-9;

/// The least round step that is at least `least`.
double round_step(double least, Unit unit) {
  constexpr double kTimeSteps[] = {1,   2,   5,    10,   15,   30,    60,    120,   300,
                                   600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
  if (unit == Unit::kCount || unit == Unit::kBytes) least = std::max(least, 1.0);
  if (unit == Unit::kBytes) return std::exp2(std::ceil(std::log2(least) - kSlack));
  if ((unit == Unit::kSeconds || unit == Unit::kTime) && least > 0.5) {
    const double* step = std::ranges::lower_bound(kTimeSteps, least);
    if (step != std::end(kTimeSteps)) return *step;
    return 86400 * round_step(least / 86400, Unit::kCount);
  }
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least * (1 - kSlack)) return multiple * power;
  }
  return 10 * power;
}

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> ticks;
  const double first = std::ceil(low / step - kSlack);
  const auto count = static_cast<int>(std::floor(high / step + kSlack) - first) + 1;
  ticks.reserve(std::max(count, 0));
  for (int i = 0; i < count; ++i) ticks.push_back((first + i) * step);
  return ticks;
}

struct Range {
  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();
};

Range range_of(const LineChart& chart, double Point::*coordinate) {
  Range range;
  for (const LineChart::Series& series : chart.series) {
    for (const Point& point : series.points) range.include(point.*coordinate);
  }
  if (chart.mark) range.include(chart.mark->point.*coordinate);
  return range;
}

bool has_log_x(const LineChart& chart) {
  const Range range = range_of(chart, &Point::x);
  return chart.log_x && range.low > 0 && range.high >= 4 * range.low;
}

Scale x_scale(const LineChart& chart, int steps) {
  const Range range = range_of(chart, &Point::x);
  const auto make = has_log_x(chart) ? Scale::logarithmic : Scale::exact;
  return make(range.low, range.high, chart.x.unit, steps);
}

/// Amounts start from zero. Shares need not, as a few points of hit rate matter.
Scale y_scale(const LineChart& chart, int steps) {
  Range range = range_of(chart, &Point::y);
  if (chart.level) range.include(chart.level->y);
  if (chart.y.unit != Unit::kShare || range.low == range.high) range.include(0);
  return Scale::rounded(range.low, range.high, chart.y.unit, steps);
}

}  // namespace

Scale Scale::rounded(double low, double high, Unit unit, int steps) {
  if (high <= low) high = low + 1;
  const double step = round_step((high - low) / (steps + 1), unit);
  Scale scale(step * std::floor(low / step + kSlack), step * std::ceil(high / step - kSlack),
              false);
  scale.ticks_ = multiples(step, scale.low_, scale.high_);
  return scale;
}

Scale Scale::exact(double low, double high, Unit unit, int steps) {
  Scale scale(low, high, false);
  if (high > low) scale.ticks_ = multiples(round_step((high - low) / steps, unit), low, high);
  if (scale.ticks_.size() < 2)
    scale.ticks_ = high > low ? std::vector{low, high} : std::vector{low};
  return scale;
}

Scale Scale::logarithmic(double low, double high, Unit unit, int steps) {
  const bool binary = unit == Unit::kBytes;
  const double base = binary ? 2 : 10;
  const double first = std::log(low) / std::log(base);
  const double last = std::log(high) / std::log(base);
  const bool subdivided = !binary && 3 * (last - first) <= steps + 1;
  const double stride = std::ceil((last - first) / steps);
  Scale scale(low, high, true);
  for (const double exponent : multiples(stride, std::floor(first), last)) {
    for (const double multiple : {1, 2, 5}) {
      const double tick = multiple * std::pow(base, exponent);
      if ((multiple == 1 || subdivided) && tick >= low && tick <= high)
        scale.ticks_.push_back(tick);
    }
  }
  if (scale.ticks_.size() < 2) scale.ticks_ = {low, high};
  return scale;
}

double Scale::position(double value) const {
  if (high_ <= low_) return 0.5;
  if (is_log_) return std::log(value / low_) / std::log(high_ / low_);
  return (value - low_) / (high_ - low_);
}

Axes::Axes(const LineChart& chart, int x_steps, int y_steps)
    : x(x_scale(chart, x_steps)), y(y_scale(chart, y_steps)) {}

std::string x_axis_title(const LineChart& chart) {
  return chart.x.label + (has_log_x(chart) ? " (log scale)" : "");
}

}  // namespace dnscachesim::cli
