// Bytes that each resolver spends on an entry, in Debian 12's builds for x86-64. Unless a comment
// gives another source, the figures are what tests/validate/calibrate.py prints.
#pragma once

#include "replay/resolver/model/size_model.h"

namespace dnscachesim::replay::size_models {

/// For a resolver that starts to evict when `share` of its size setting is in use.
constexpr SizeModel filling_only(double share, const SizeModel& model) {
  const auto scaled = [&](const SizeModel::PerRecords& cost) -> SizeModel::PerRecords {
    return {cost.rrset / share, cost.record / share, cost.signature / share,
            cost.data_byte / share};
  };
  return {model.fixed / share,     model.name_byte / share,   model.asked / share,
          model.wire_byte / share, model.denial_byte / share, scaled(model.all),
          scaled(model.own),       model.negative / share};
}

constexpr SizeModels kUnbound{
    // msgreply_sizefunc(): two structures, the name, and three pointers or ids for each RRset.
    .setting = {.fixed = 216, .name_byte = 1, .all = {.rrset = 24}},
    .reported = {.fixed = 255,
                 .name_byte = 2.05,
                 .all = {.rrset = 77, .signature = 12},
                 .own = {.rrset = 147, .record = 26.6, .data_byte = 1},
                 .negative = 27},
    .resident = {.fixed = 290,
                 .name_byte = 2.36,
                 .all = {.rrset = 82, .signature = 12},
                 .own = {.rrset = 177, .record = 26.5, .data_byte = 1},
                 .negative = 34}};

constexpr SizeModel kBindReported{.fixed = 253,
                                  .name_byte = 0.31,
                                  .all = {.record = 4.2, .data_byte = 1.06},
                                  .own = {.signature = 162},
                                  .negative = 43};
constexpr SizeModels kBind{
    // An insert grows ever likelier to evict between 3/4 and 7/8 of max-cache-size.
    .setting = filling_only(13.0 / 16, kBindReported),
    .reported = kBindReported,
    .resident = {.fixed = 269,
                 .name_byte = 0.37,
                 .all = {.record = 4, .data_byte = 1.22},
                 .own = {.signature = 173},
                 .negative = 50}};

// The record cache, and one packet for each name that was asked for.
constexpr SizeModel kPdnsResident{.fixed = 348,
                                  .name_byte = 2.29,
                                  .asked = 273,
                                  .wire_byte = 3.37,
                                  .all = {.record = 63, .signature = 91}};
constexpr SizeModels kPdns{.setting = kPdnsResident,
                           .reported = {.name_byte = 0.99,
                                        .asked = 186,
                                        .wire_byte = 0.74,
                                        .all = {.record = 18.3},
                                        .own = {.rrset = 275, .data_byte = 0.28}},
                           .resident = kPdnsResident};

constexpr SizeModel kKnotReported{.fixed = 37,
                                  .name_byte = 1.61,
                                  .denial_byte = 0.79,
                                  .all = {.record = 4.3, .signature = 24},
                                  .own = {.data_byte = 1.48},
                                  .negative = 76};
constexpr SizeModels kKnot{
    // The collector starts at 80% of cache.size, and frees a tenth of the contents.
    .setting = filling_only(0.76, kKnotReported),
    .reported = kKnotReported,
    .resident = {.fixed = 25,
                 .name_byte = 2.19,
                 .denial_byte = 0.76,
                 .all = {.record = 4.3, .signature = 26},
                 .own = {.data_byte = 1.54},
                 .negative = 89}};

constexpr SizeModel kDnsdistResident{.fixed = 246, .name_byte = 2.17, .wire_byte = 0.99};
constexpr SizeModels kDnsdist{.setting = kDnsdistResident, .resident = kDnsdistResident};

// With the garbage that Go's collector lets gather.
constexpr SizeModel kCoreDnsResident{
    .fixed = 542, .name_byte = 1.15, .all = {.record = 187, .data_byte = 2.51}};
constexpr SizeModels kCoreDns{.setting = kCoreDnsResident, .resident = kCoreDnsResident};

}  // namespace dnscachesim::replay::size_models
