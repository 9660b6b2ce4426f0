#include "formats/input/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

namespace dnscachesim::formats {
namespace {

// The handler may take no lock, so mappings are listed in a fixed table of atomics.
struct Slot {
  std::atomic<std::atomic<bool>*> shrank;  // null if the slot is free
  std::atomic<uint8_t*> begin;             // null until the slot is filled
  std::atomic<size_t> size;
};

std::array<Slot, 4096> slots;
struct sigaction earlier_action;
size_t page_size;

void on_bus_error(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const auto fault = reinterpret_cast<uintptr_t>(info->si_addr);
  for (Slot& slot : slots) {
    uint8_t* begin = slot.begin;
    const size_t offset = fault - reinterpret_cast<uintptr_t>(begin);
    if (begin == nullptr || offset >= slot.size) continue;
    *slot.shrank = true;
    const size_t intact = offset - offset % page_size;
    if (mmap(begin + intact, slot.size - intact, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
             -1, 0) != MAP_FAILED) {
      return;
    }
  }
  sigaction(SIGBUS, &earlier_action, nullptr);
  raise(SIGBUS);
}

// Preloads skip pages that are not mapped. Linux maps 64 KiB or more for each fault, which takes
// less time than MAP_POPULATE's visit to every page.
void fault_in(Bytes bytes) {
  constexpr size_t kFaultAround = size_t{64} << 10;
  const volatile uint8_t* first = bytes.data();
  for (size_t at = 0; at < bytes.size(); at += kFaultAround) static_cast<void>(+first[at]);
}

void install_handler() {
  page_size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  struct sigaction action {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, &earlier_action);
}

}  // namespace

std::shared_ptr<Mapping> Mapping::map(int descriptor, uint64_t offset, size_t size,
                                      std::atomic<bool>& shrank) {
  static std::once_flag installed;
  std::call_once(installed, install_handler);

  void* address =
      mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, static_cast<off_t>(offset));
  if (address == MAP_FAILED) return nullptr;
  for (size_t i = 0; i < slots.size(); ++i) {
    std::atomic<bool>* unclaimed = nullptr;
    if (!slots[i].shrank.compare_exchange_strong(unclaimed, &shrank)) continue;
    slots[i].size = size;
    slots[i].begin = static_cast<uint8_t*>(address);
    fault_in({static_cast<const uint8_t*>(address), size});
    return std::make_shared<Mapping>(address, size, i);
  }
  munmap(address, size);
  return nullptr;
}

Mapping::~Mapping() {
  slots[slot_].begin = nullptr;
  slots[slot_].shrank = nullptr;
  munmap(address_, size_);
}

}  // namespace dnscachesim::formats
