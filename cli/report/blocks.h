// The pieces of a report that people read. Each takes its figures from the report's data by key,
// and their labels and units from the table of metrics. All text is plain: renderers escape it.
#pragma once

#include "cli/report/json.h"
#include "cli/report/unit.h"

namespace dnscachesim::cli {

/// A key, or a path with dots, and how to show it: `"hits"` or `{"p99", "Slowest", Unit::kBytes}`.
struct Field {
  Field(std::string path, std::string_view own_label = {}, std::optional<Unit> own_unit = {});
  Field(const char* path) : Field(std::string(path)) {}

  std::string key;
  std::string label;
  Unit unit;
};

/// Those of `fields` that some item of the list has.
std::vector<Field> fields_in(const Json& items, std::vector<Field> fields);

/// The answer, in a sentence.
struct Headline {
  std::string text;
};

struct Note {
  std::string text;
};

/// Lines to copy, such as a resolver's configuration. They are never wrapped.
struct Listing {
  std::string title;
  std::vector<std::string> lines;
};

/// Labelled values, one to a line.
struct Facts {
  struct Row {
    std::string label;
    Json value;
    Unit unit = Unit::kNone;
    std::string remark;
  };

  /// Fields that `data` lacks are left out.
  Facts(std::string heading, const Json& data, const std::vector<Field>& fields);
  /// A row for each member of `parts`, with its share of their sum.
  static Facts shares(std::string heading, const Json& parts, Unit unit);

  Facts& add(const Json& data, const Field& field, std::string remark = {});

  std::string title;
  std::vector<Row> rows;
};

struct Table {
  struct Row {
    std::vector<Json> cells;
    bool emphasized = false;
  };

  /// A row for each object in the list `items`. An object of objects gives rows too, with each
  /// member's key in the first column.
  Table(std::string heading, const Json& items, std::vector<Field> fields);

  Row& add_row(const Json& item);

  std::string title;
  std::vector<Field> columns;
  std::vector<Row> rows;
};

struct Point {
  double x = 0;
  double y = 0;
};

struct LineChart {
  struct Series {
    std::string name;
    std::vector<Point> points;
  };
  struct Mark {
    std::string label;
    Point point;
  };
  /// A level to compare with, drawn across the chart.
  struct Level {
    std::string label;
    double y = 0;
  };

  LineChart(std::string heading, Field x_field, Field y_field);

  /// A line through those objects in the list `items` that have both fields.
  LineChart& add_series(std::string name, const Json& items);
  /// Marks the point of one object, if it has both fields.
  LineChart& set_mark(std::string label, const Json& item);

  std::string title;
  Field x;
  Field y;
  bool log_x = false;
  std::vector<Series> series;
  std::optional<Mark> mark;
  std::optional<Level> level;
};

/// Horizontal bars, stacked where a bar has several parts.
struct BarChart {
  struct Part {
    std::string name;
    double amount = 0;
  };
  struct Bar {
    std::string label;
    std::vector<Part> parts;
  };

  /// A bar for each member of `amounts`. `measure` gives the axis its label and unit.
  BarChart(std::string heading, Field measure, const Json& amounts = {});

  /// `amount` is a number, or an object whose numbers are the bar's parts.
  BarChart& add_bar(std::string label, const Json& amount);

  std::string title;
  Field axis;
  std::vector<Bar> bars;
};

}  // namespace dnscachesim::cli
