#include "cli/report/blocks.h"

#include <algorithm>

#include "cli/base/text.h"
#include "cli/report/metrics.h"

namespace dnscachesim::cli {
namespace {

std::optional<Point> point_of(const Json& item, const LineChart& chart) {
  const Json& x = value_at(item, chart.x.key);
  const Json& y = value_at(item, chart.y.key);
  if (!x.is_number() || !y.is_number()) return std::nullopt;
  return Point{x.get<double>(), y.get<double>()};
}

}  // namespace

Field::Field(std::string path, std::string_view own_label, std::optional<Unit> own_unit)
    : key(std::move(path)),
      label(own_label.empty() ? label_of(key) : own_label),
      unit(own_unit.value_or(unit_of(key))) {}

Facts::Facts(std::string heading, const Json& data, const std::vector<Field>& fields)
    : title(std::move(heading)) {
  for (const Field& field : fields) add(data, field);
}

Facts Facts::shares(std::string heading, const Json& parts, Unit unit) {
  Facts facts(std::move(heading), {}, {});
  double sum = 0;
  for (const Json& part : parts) sum += part.is_number() ? part.get<double>() : 0;
  for (const auto& [key, part] : parts.items()) {
    const bool has_share = sum > 0 && part.is_number();
    facts.rows.push_back(
        {in_words(key), part, unit, has_share ? show(part.get<double>() / sum, Unit::kShare) : ""});
  }
  return facts;
}

Facts& Facts::add(const Json& data, const Field& field, std::string remark) {
  const Json& value = value_at(data, field.key);
  if (!value.is_null()) rows.push_back({field.label, value, field.unit, std::move(remark)});
  return *this;
}

Table::Table(std::string heading, const Json& items, std::vector<Field> fields)
    : title(std::move(heading)), columns(std::move(fields)) {
  for (const auto& [key, item] : items.items()) {
    Row& row = add_row(item);
    if (items.is_object()) row.cells.front() = key;
  }
}

Table::Row& Table::add_row(const Json& item) {
  Row& row = rows.emplace_back();
  for (const Field& column : columns) row.cells.push_back(value_at(item, column.key));
  return row;
}

LineChart::LineChart(std::string heading, Field x_field, Field y_field)
    : title(std::move(heading)), x(std::move(x_field)), y(std::move(y_field)) {}

LineChart& LineChart::add_series(std::string name, const Json& items) {
  Series line{std::move(name), {}};
  for (const Json& item : items) {
    if (const auto point = point_of(item, *this)) line.points.push_back(*point);
  }
  std::ranges::stable_sort(line.points, {}, &Point::x);
  if (!line.points.empty()) series.push_back(std::move(line));
  return *this;
}

LineChart& LineChart::set_mark(std::string label, const Json& item) {
  if (const auto point = point_of(item, *this)) mark = Mark{std::move(label), *point};
  return *this;
}

BarChart::BarChart(std::string heading, Field measure, const Json& amounts)
    : title(std::move(heading)), axis(std::move(measure)) {
  for (const auto& [key, amount] : amounts.items()) add_bar(in_words(key), amount);
}

BarChart& BarChart::add_bar(std::string label, const Json& amount) {
  Bar& bar = bars.emplace_back(Bar{std::move(label), {}});
  // A number is its own only item, under an empty key.
  for (const auto& [key, part] : amount.items()) {
    if (part.is_number()) bar.parts.push_back({in_words(key), part.get<double>()});
  }
  return *this;
}

std::vector<Field> fields_in(const Json& items, std::vector<Field> fields) {
  std::erase_if(fields, [&](const Field& field) {
    return std::ranges::all_of(
        items, [&](const Json& item) { return value_at(item, field.key).is_null(); });
  });
  return fields;
}

}  // namespace dnscachesim::cli
