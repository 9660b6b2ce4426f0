// For fitting size models: prints the totals of terms of `SizeModel` over the entries that a
// profile keeps of a capture. Usage: entry_shapes RESOLVER CAPTURE TERM...
#include <fmt/format.h>

#include "replay/resolver/profiles/profile.h"
#include "replay/studies/replay/replay.h"

namespace dnscachesim::replay {
namespace {

void print_totals(const char* resolver, const char* capture, std::span<char*> wanted) {
  const std::pair<const char*, SizeModel> terms[] = {
      {"fixed", {.fixed = 1}},
      {"name_byte", {.name_byte = 1}},
      {"asked", {.asked = 1}},
      {"wire_byte", {.wire_byte = 1}},
      {"denial_byte", {.denial_byte = 1}},
      {"all.rrset", {.all = {.rrset = 1}}},
      {"all.record", {.all = {.record = 1}}},
      {"all.signature", {.all = {.signature = 1}}},
      {"all.data_byte", {.all = {.data_byte = 1}}},
      {"own.rrset", {.own = {.rrset = 1}}},
      {"own.record", {.own = {.record = 1}}},
      {"own.signature", {.own = {.signature = 1}}},
      {"own.data_byte", {.own = {.data_byte = 1}}},
      {"negative", {.negative = 1}},
  };
  ReplayOptions options{.traffic = {.inputs = {capture}},
                        .model = choose_profile(resolver).profile->model};
  for (const auto& [name, unit] : terms) {
    if (std::ranges::find(wanted, std::string_view(name)) == wanted.end()) continue;
    // Where packets have a cache of their own, these two terms are its, and no other is.
    std::optional<PacketCache>& packets = options.model.packet_cache;
    const bool is_of_packets = packets && (unit.asked > 0 || unit.wire_byte > 0);
    options.model.sizes = SizeModels{.resident = is_of_packets ? SizeModel{} : unit};
    if (packets) packets->sizes = {.resident = is_of_packets ? unit : SizeModel{}};
    fmt::print("{} {}\n", name, replay(options).outcome.modelled.resident);
  }
}

}  // namespace
}  // namespace dnscachesim::replay

int main(int argc, char** argv) {
  try {
    if (argc < 4) throw std::invalid_argument("usage: entry_shapes RESOLVER CAPTURE TERM...");
    dnscachesim::replay::print_totals(argv[1], argv[2], {argv + 3, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
