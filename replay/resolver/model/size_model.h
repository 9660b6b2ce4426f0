// How much memory a real resolver spends on an entry, as a linear model.
#pragma once

#include <cstdint>

namespace dnscachesim::replay {

struct EntryShape {
  struct Records {
    uint32_t rrsets = 0;  ///< signatures count with the RRset that they cover
    uint32_t records = 0;
    uint32_t signatures = 0;  ///< among the records
    uint32_t data_bytes = 0;  ///< with names expanded
  };

  uint32_t name_bytes = 0;  ///< of the key
  /// Whether the key's name is the one that a client asked for, and not one that an alias led to.
  bool was_asked = false;
  uint32_t wire_bytes = 0;  ///< of the captured response, if `was_asked`
  /// The same, if it is negative and from the zone of the key's name, whose server said as much.
  uint32_t denial_bytes = 0;
  Records all;
  Records own;  ///< aliases, and records of the key's name: what other names' entries seldom share
  bool is_negative = false;
};

/// Bytes for each unit of an `EntryShape`.
struct SizeModel {
  struct PerRecords {
    double rrset = 0;
    double record = 0;
    double signature = 0;
    double data_byte = 0;
  };

  double fixed = 0;
  double name_byte = 0;
  double asked = 0;
  double wire_byte = 0;
  double denial_byte = 0;
  PerRecords all;
  PerRecords own;
  double negative = 0;

  uint32_t bytes(const EntryShape& shape) const;
};

struct SizeModels {
  /// How much of its size setting an entry takes up; `resident` if it is sized in entries.
  SizeModel setting;
  SizeModel reported;  ///< by its own accounting, over all its caches; nothing if it keeps none
  SizeModel resident;  ///< what its process grows by
};

/// By the three models of `SizeModels`.
template <typename Count>
struct ByModel {
  Count setting = 0;
  Count reported = 0;
  Count resident = 0;

  template <typename Other>
  void add(const ByModel<Other>& other, int64_t times = 1) {
    setting += times * other.setting;
    reported += times * other.reported;
    resident += times * other.resident;
  }
};
using ModelledEntryBytes = ByModel<uint32_t>;
using ModelledBytes = ByModel<uint64_t>;

}  // namespace dnscachesim::replay
