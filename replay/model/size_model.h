// How much memory a real resolver spends on an entry, as a linear model.
#pragma once

#include <cstdint>

namespace dnscachesim::replay {

struct EntryShape {
  struct Records {
    uint32_t rrsets = 0;  ///< signatures count with the RRset that they cover
    uint32_t records = 0;
    uint32_t data_bytes = 0;  ///< with names expanded
  };

  uint32_t name_bytes = 0;  ///< of the key
  uint32_t wire_bytes = 0;  ///< of the captured response
  Records all;
  Records own;  ///< those whose owner is the key's name, which no other name's entry shares
  bool is_negative = false;
};

/// Bytes for each unit of an `EntryShape`.
struct SizeModel {
  struct PerRecords {
    double rrset = 0;
    double record = 0;
    double data_byte = 0;
  };

  double fixed = 0;
  double name_byte = 0;
  double wire_byte = 0;
  PerRecords all;
  PerRecords own;
  double negative = 0;

  uint32_t bytes(const EntryShape& shape) const;
};

struct SizeModels {
  SizeModel setting;   ///< what the resolver counts against its size setting
  SizeModel second;    ///< what it counts against a second one, such as Unbound's RRset cache
  SizeModel resident;  ///< what its process grows by
};

/// By the three models of `SizeModels`.
struct ModelledBytes {
  uint64_t setting = 0;
  uint64_t second = 0;
  uint64_t resident = 0;
};

}  // namespace dnscachesim::replay
