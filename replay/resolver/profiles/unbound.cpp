// Unbound.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

constexpr SizeModels kSizes{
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

// A message is lost with any of its RRsets, so they get all the room that those held need.
Lines lines(const CacheSize& size) {
  const uint64_t messages = size.bytes.setting;
  const uint64_t rrsets = std::max(size.bytes.reported, 2 * messages) - messages;
  return {"server:", "  msg-cache-size: " + with_suffix(messages),
          "  rrset-cache-size: " + with_suffix(rrsets)};
}

constexpr Profile kChecked{.name = "unbound",
                           .since = "1.0",
                           .checked_version = "1.17.1",
                           .counter = "(num.cachehits + num.query.subnet_cache) / num.queries",
                           .memory_setting = "msg-cache-size",
                           .model = {.storage = Storage::kMessagesOverRrsets,
                                     .key = {Cd::kSplitsAaaa},
                                     .expiry = Expiry::kLastSecond,
                                     .sizes = kSizes},
                           .idle_bytes = 17 * kMib,
                           .configuration = lines};

}  // namespace

std::vector<Profile> unbound() {
  return {kChecked,
          later(kChecked, "1.25", [](Profile& row) { row.model.expiry = Expiry::kWholeSeconds; })};
}

}  // namespace dnscachesim::replay::profile
