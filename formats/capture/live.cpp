#include "formats/capture/live.h"

#include <pcap/pcap.h>
#include <poll.h>

#include <chrono>
#include <stdexcept>

#include "formats/capture/live_filter.h"

namespace dnscachesim::formats {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kBufferSize = 64 << 20;
constexpr std::chrono::milliseconds kLongestBatch{200};
constexpr std::chrono::milliseconds kDeliveryDelay{50};  // the kernel holds packets this long

class LiveReader final : public Reader {
 public:
  LiveReader(const std::string& interface, std::optional<uint32_t> duration_seconds,
             ReadContext& context, ReadControl& control)
      : name_("interface " + interface),
        context_(context),
        control_(control),
        handle_(activate(interface)),
        link_(context, link_type()) {
    set_filter(live_filter(context.options, link_type()));
    if (duration_seconds) deadline_ = Clock::now() + std::chrono::seconds(*duration_seconds);
  }

  bool read(Batch& batch) override {
    const Clock::time_point due = Clock::now() + kLongestBatch;
    while (!batch.full() && Clock::now() < due && !is_over()) {
      pcap_pkthdr* header = nullptr;
      const uint8_t* bytes = nullptr;
      const int result = pcap_next_ex(handle_.get(), &header, &bytes);
      if (result < 0) {
        context_.log.damage.push_back(name_ + ": " + pcap_geterr(handle_.get()));
        return false;
      }
      if (result == 0) {
        wait_for_packets();
        continue;
      }
      const int64_t time_ns = to_time_ns(static_cast<uint64_t>(header->ts.tv_sec),
                                         static_cast<uint32_t>(header->ts.tv_usec) * 1000);
      link_.read({bytes, header->caplen}, header->len, time_ns, batch);
      batch.detach();  // libpcap takes the packet back
      control_.bytes_done += header->caplen;
    }
    count_drops();
    return !is_over();
  }

  std::string format() const override { return "live capture"; }
  bool is_live() const override { return true; }

 private:
  using Handle = std::unique_ptr<pcap_t, decltype(&pcap_close)>;

  Handle activate(const std::string& interface) const {
    std::array<char, PCAP_ERRBUF_SIZE> error{};
    Handle handle(pcap_create(interface.c_str(), error.data()), pcap_close);
    if (!handle) throw std::runtime_error(name_ + ": " + error.data());
    pcap_set_buffer_size(handle.get(), kBufferSize);
    pcap_set_timeout(handle.get(), kDeliveryDelay.count());
    pcap_set_promisc(handle.get(), interface == "any" ? 0 : 1);  // for mirror ports
    if (const int status = pcap_activate(handle.get()); status < 0) {
      const std::string cause =
          status == PCAP_ERROR ? pcap_geterr(handle.get()) : pcap_statustostr(status);
      const bool denied = status == PCAP_ERROR_PERM_DENIED;
      throw std::runtime_error(name_ + ": " + cause +
                               (denied ? "; it takes root or CAP_NET_RAW" : ""));
    }
    if (pcap_setnonblock(handle.get(), 1, error.data()) != 0)
      throw std::runtime_error(name_ + ": " + error.data());
    return handle;
  }

  uint32_t link_type() const { return static_cast<uint32_t>(pcap_datalink(handle_.get())); }

  void set_filter(const std::string& filter) const {
    bpf_program program{};
    const bool is_set =
        pcap_compile(handle_.get(), &program, filter.c_str(), 1, PCAP_NETMASK_UNKNOWN) == 0 &&
        pcap_setfilter(handle_.get(), &program) == 0;
    pcap_freecode(&program);
    if (!is_set) throw std::runtime_error(name_ + ": --filter: " + pcap_geterr(handle_.get()));
  }

  // Reading goes on a little longer, for the packets that the kernel still holds.
  bool is_over() {
    const Clock::time_point now = Clock::now();
    if (control_.stopped()) deadline_ = std::min(deadline_, now);
    return now - 3 * kDeliveryDelay > deadline_;
  }

  void wait_for_packets() const {
    pollfd request{.fd = pcap_get_selectable_fd(handle_.get()), .events = POLLIN};
    poll(&request, 1, kDeliveryDelay.count());
  }

  void count_drops() {
    pcap_stat statistics{};
    if (pcap_stats(handle_.get(), &statistics) != 0) return;
    context_.log.dropped_packets = uint64_t{statistics.ps_drop} + statistics.ps_ifdrop;
  }

  std::string name_;
  ReadContext& context_;
  ReadControl& control_;
  Handle handle_;
  Link link_;
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace

std::unique_ptr<Reader> open_live(const std::string& interface,
                                  std::optional<uint32_t> duration_seconds, ReadContext& context,
                                  ReadControl& control) {
  return std::make_unique<LiveReader>(interface, duration_seconds, context, control);
}

}  // namespace dnscachesim::formats
