#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace dnscachesim {

/// The row with this `name`. Throws `std::invalid_argument`, listing the names that there are.
template <typename Row>
const Row& row_named(std::span<const Row> rows, std::string_view kind, std::string_view name) {
  std::string known;
  for (const Row& row : rows) {
    if (row.name == name) return row;
    known.append(known.empty() ? "" : ", ").append(row.name);
  }
  throw std::invalid_argument(std::string("no ")
                                  .append(kind)
                                  .append(" is called '")
                                  .append(name)
                                  .append("'; choose from ")
                                  .append(known));
}

}  // namespace dnscachesim
