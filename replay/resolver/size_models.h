// Bytes that each resolver spends on an entry, in Debian 12's builds for x86-64. Unless a comment
// gives another source, the figures are what tests/validate/calibrate.py prints.
#pragma once

#include "replay/model/size_model.h"

namespace dnscachesim::replay::size_models {

/// For a resolver that starts to evict when `share` of its size setting is in use.
constexpr SizeModel filling_only(double share, const SizeModel& model) {
  const auto scaled = [&](const SizeModel::PerRecords& cost) -> SizeModel::PerRecords {
    return {cost.rrset / share, cost.record / share, cost.signature / share,
            cost.data_byte / share};
  };
  return {model.fixed / share,     model.name_byte / share, model.asked / share,
          model.wire_byte / share, scaled(model.all),       scaled(model.own),
          model.negative / share};
}

constexpr SizeModels kUnbound{
    // msgreply_sizefunc(): two structures, the name, and three pointers or ids for each RRset.
    .setting = {.fixed = 216, .name_byte = 1, .all = {.rrset = 24}},
    .reported = {.fixed = 296,
                 .name_byte = 2.09,
                 .all = {.rrset = 70, .signature = 20},
                 .own = {.rrset = 109, .record = 27, .data_byte = 1}},
    .resident = {.fixed = 339,
                 .name_byte = 2.41,
                 .all = {.rrset = 74, .signature = 21},
                 .own = {.rrset = 129, .record = 27, .data_byte = 1.01}}};

constexpr SizeModel kBindReported{.fixed = 238,
                                  .name_byte = 0.48,
                                  .all = {.record = 5.5, .data_byte = 1.06},
                                  .own = {.signature = 168},
                                  .negative = 43};
constexpr SizeModels kBind{
    // An insert grows ever likelier to evict between 3/4 and 7/8 of max-cache-size.
    .setting = filling_only(13.0 / 16, kBindReported),
    .reported = kBindReported,
    .resident = {.fixed = 255,
                 .name_byte = 0.53,
                 .all = {.record = 5.3, .data_byte = 1.23},
                 .own = {.signature = 179},
                 .negative = 52}};

// The record cache, and one packet for each name that was asked for.
constexpr SizeModel kPdnsResident{.fixed = 347,
                                  .name_byte = 2.27,
                                  .asked = 276,
                                  .wire_byte = 3.38,
                                  .all = {.record = 63, .signature = 90}};
constexpr SizeModels kPdns{.setting = kPdnsResident,
                           .reported = {.name_byte = 1.19,
                                        .asked = 173,
                                        .wire_byte = 0.73,
                                        .all = {.record = 19.5},
                                        .own = {.rrset = 287, .data_byte = 0.27}},
                           .resident = kPdnsResident};

constexpr SizeModel kKnotReported{
    .fixed = 38, .name_byte = 1.59, .all = {.record = 2.5, .data_byte = 1.63}, .negative = 92};
constexpr SizeModels kKnot{
    // The collector starts at 80% of cache.size, and frees a tenth of the contents.
    .setting = filling_only(0.76, kKnotReported),
    .reported = kKnotReported,
    .resident = {
        .fixed = 26, .name_byte = 2.17, .all = {.record = 2.7, .data_byte = 1.66}, .negative = 99}};

constexpr SizeModel kDnsdistResident{.fixed = 348, .name_byte = 3.18, .wire_byte = 1.01};
constexpr SizeModels kDnsdist{.setting = kDnsdistResident, .resident = kDnsdistResident};

// With the garbage that Go's collector lets gather.
constexpr SizeModel kCoreDnsResident{
    .fixed = 538, .name_byte = 1.09, .all = {.record = 190, .data_byte = 2.48}};
constexpr SizeModels kCoreDns{.setting = kCoreDnsResident, .resident = kCoreDnsResident};

}  // namespace dnscachesim::replay::size_models
