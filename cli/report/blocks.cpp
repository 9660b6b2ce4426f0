#include "cli/report/blocks.h"

#include <algorithm>

#include "cli/base/text.h"
#include "cli/report/metrics.h"

namespace dnscachesim::cli {
namespace {

std::optional<Point> point_of(const Value& item, const LineChart& chart) {
  const Value& x = item.at(chart.x.key);
  const Value& y = item.at(chart.y.key);
  if (!x.is_number() || !y.is_number()) return std::nullopt;
  return Point{x.number(), y.number()};
}

}  // namespace

Field::Field(std::string path, std::string_view own_label, std::optional<Unit> own_unit)
    : key(std::move(path)),
      label(own_label.empty() ? label_of(key) : own_label),
      unit(own_unit.value_or(unit_of(key))) {}

Facts::Facts(std::string heading, const Value& data, const std::vector<Field>& fields)
    : title(std::move(heading)) {
  for (const Field& field : fields) add(data, field);
}

Facts Facts::shares(std::string heading, const Value& parts, Unit unit) {
  Facts facts(std::move(heading), {}, {});
  double sum = 0;
  for (const auto& [key, part] : parts.members()) sum += part.is_number() ? part.number() : 0;
  for (const auto& [key, part] : parts.members()) {
    const bool has_share = sum > 0 && part.is_number();
    facts.rows.push_back(
        {in_words(key), part, unit, has_share ? show(part.number() / sum, Unit::kShare) : ""});
  }
  return facts;
}

Facts& Facts::add(const Value& data, const Field& field, std::string remark) {
  const Value& value = data.at(field.key);
  if (!value.is_null()) rows.push_back({field.label, value, field.unit, std::move(remark)});
  return *this;
}

Table::Table(std::string heading, const Value& items, std::vector<Field> fields)
    : title(std::move(heading)), columns(std::move(fields)) {
  for (const auto& [key, item] : items.members()) {
    Row& row = add_row(item);
    if (items.is_object()) row.cells.front() = key;
  }
}

Table::Row& Table::add_row(const Value& item) {
  Row& row = rows.emplace_back();
  for (const Field& column : columns) row.cells.push_back(item.at(column.key));
  return row;
}

LineChart::LineChart(std::string heading, Field x_field, Field y_field)
    : title(std::move(heading)), x(std::move(x_field)), y(std::move(y_field)) {}

LineChart& LineChart::add_series(std::string name, const Value& items) {
  Series line{std::move(name), {}};
  for (const auto& [key, item] : items.members()) {
    if (const auto point = point_of(item, *this)) line.points.push_back(*point);
  }
  std::ranges::stable_sort(line.points, {}, &Point::x);
  if (!line.points.empty()) series.push_back(std::move(line));
  return *this;
}

LineChart& LineChart::set_mark(std::string label, const Value& item) {
  if (const auto point = point_of(item, *this)) mark = Mark{std::move(label), *point};
  return *this;
}

BarChart::BarChart(std::string heading, Field measure, const Value& amounts)
    : title(std::move(heading)), axis(std::move(measure)) {
  for (const auto& [key, amount] : amounts.members()) add_bar(in_words(key), amount);
}

BarChart& BarChart::add_bar(std::string label, const Value& amount) {
  Bar& bar = bars.emplace_back(Bar{std::move(label), {}});
  if (amount.is_number()) bar.parts.push_back({"", amount.number()});
  for (const auto& [key, part] : amount.members()) {
    if (part.is_number()) bar.parts.push_back({in_words(key), part.number()});
  }
  return *this;
}

std::vector<Field> fields_in(const Value& items, std::vector<Field> fields) {
  std::erase_if(fields, [&](const Field& field) {
    return std::ranges::all_of(items.members(), [&](const Value::Member& item) {
      return item.value.at(field.key).is_null();
    });
  });
  return fields;
}

}  // namespace dnscachesim::cli
