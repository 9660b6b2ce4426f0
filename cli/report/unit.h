// Units, and how people read each. Values are always held in base units.
#pragma once

#include <string_view>

#include "cli/report/json_fwd.h"

namespace dnscachesim::cli {

enum class Unit : uint8_t {
  kNone,          ///< text, or a plain number: `1,204`, `0.93`
  kCount,         ///< `1,204,113`
  kBytes,         ///< the memory of one machine, in binary multiples: `1.25 MiB`
  kDecimalBytes,  ///< the memory of a fleet: `133 TB`
  kEntryBytes,    ///< bytes of one entry or message: `131.4 B`
  kShare,         ///< from 0 to 1: `93.1%`
  kChange,        ///< relative, with its sign: `-12.5%`
  kPoints,        ///< the difference of two shares: `+0.52 pt`
  kRatio,         ///< `2.31×`
  kSeconds,       ///< `2 h 5 min`
  kNanoseconds,   ///< `670 ns`
  kPerSecond,     ///< `893k/s`
  kTime,          ///< seconds since 1970: `2026-08-01 12:00:00 UTC`
};

/// For sentences and tables. Null is a dash, and a list is its items with commas between.
std::string show(const Json& value, Unit unit = Unit::kNone);
/// As few characters as keep three digits, for axes and round figures: `500k`, `90%`, `4 MiB`.
std::string show_brief(double value, Unit unit);
/// Such as `1 site` or `4,831 entries`. The plural is `noun` and an s, unless it is given.
std::string counted(const Json& count, std::string_view noun, std::string_view plural = {});

/// The base unit in a word, such as `bytes`.
std::string_view unit_name(Unit unit);

}  // namespace dnscachesim::cli
