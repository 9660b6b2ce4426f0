// Hits and misses by registered domain and by client, in bounded memory.
#pragma once

#include <string>
#include <unordered_map>

#include "replay/resolver/model/stats.h"

namespace dnscachesim::replay {

/// Counts under names of any bytes. When it is full, the half with the fewest lookups is forgotten.
class CountsByName {
 public:
  struct Ranking {
    struct Row {
      std::string name;
      HitCount count;
    };

    std::vector<Row> rows;  ///< the most misses first
    HitCount rest;          ///< of all the others
    bool is_exact = true;   ///< else a row may lack its name's early lookups
  };

  explicit CountsByName(size_t capacity = size_t{1} << 19) : capacity_(capacity) {}

  void add(Bytes name, bool is_hit);
  Ranking most_missed(size_t rows) const;

 private:
  void forget_the_rarest();

  size_t capacity_;
  std::unordered_map<std::string, HitCount> counts_;
  HitCount total_;
  bool is_exact_ = true;
};

class Breakdown {
 public:
  /// Names are in presentation form. A lookup whose client is unknown is in no client's row.
  struct Result {
    CountsByName::Ranking domains;
    CountsByName::Ranking clients;
  };

  void add(const Lookup& lookup, bool is_hit);
  Result result() const;

 private:
  CountsByName domains_;
  CountsByName clients_;
};

}  // namespace dnscachesim::replay
