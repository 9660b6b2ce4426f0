// Chart axes, with ticks at values that are round in their unit.
#pragma once

#include "cli/report/blocks.h"

namespace dnscachesim::cli {

class Scale {
 public:
  /// From a tick at or below `low` to one at or above `high`, in about `steps` steps.
  static Scale rounded(double low, double high, Unit unit, int steps);
  /// From `low` to `high` exactly, with ticks where they fall.
  static Scale exact(double low, double high, Unit unit, int steps);
  /// As `exact`, for values above zero.
  static Scale logarithmic(double low, double high, Unit unit, int steps);

  /// From 0 at the low end to 1 at the high end.
  double position(double value) const;
  const std::vector<double>& ticks() const { return ticks_; }

 private:
  Scale(double low, double high, bool is_log) : low_(low), high_(high), is_log_(is_log) {}

  double low_;
  double high_;
  bool is_log_;
  std::vector<double> ticks_;
};

/// Scales that hold everything in a chart.
struct Axes {
  Axes(const LineChart& chart, int x_steps, int y_steps);

  Point position(Point point) const { return {x.position(point.x), y.position(point.y)}; }

  Scale x;
  Scale y;
};

std::string x_axis_title(const LineChart& chart);

}  // namespace dnscachesim::cli
