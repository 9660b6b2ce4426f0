#include "formats/capture/link.h"

#include <pcap/pcap.h>

#include <stdexcept>

namespace dnscachesim::formats {
namespace {

constexpr size_t kMaxNamedLinkTypes = 8;

// libpcap compiles for a file, not a live interface, only if it opens one: here, a bare header.
std::shared_ptr<bpf_program> compile_filter(const std::string& filter, const std::string& context,
                                            uint32_t link_type, bool byte_swapped) {
  const auto word = [&](uint32_t value) { return byte_swapped ? __builtin_bswap32(value) : value; };
  const auto half = [&](uint16_t value) { return byte_swapped ? __builtin_bswap16(value) : value; };
  pcap_file_header header{word(0xA1B2C3D4),         half(2),        half(4), 0, 0,
                          word(kMaxPacketSize / 4), word(link_type)};
  FILE* file = fmemopen(&header, sizeof header, "rb");
  if (file == nullptr) throw std::bad_alloc();
  std::array<char, PCAP_ERRBUF_SIZE> error{};
  const std::unique_ptr<pcap_t, decltype(&pcap_close)> handle(
      pcap_fopen_offline(file, error.data()), pcap_close);
  if (!handle) {
    fclose(file);
    throw std::runtime_error(context + error.data());
  }
  const std::shared_ptr<bpf_program> program(new bpf_program{}, [](bpf_program* compiled) {
    pcap_freecode(compiled);
    delete compiled;
  });
  if (pcap_compile(handle.get(), program.get(), filter.c_str(), 1, PCAP_NETMASK_UNKNOWN) != 0) {
    throw std::runtime_error(context + pcap_geterr(handle.get()));
  }
  return program;
}

std::string describe_link_type(uint32_t link_type) {
  const char* name = pcap_datalink_val_to_name(static_cast<int>(link_type));
  return std::to_string(link_type) + (name == nullptr ? "" : std::string(" (") + name + ")");
}

}  // namespace

std::string fault_in_filter(const std::string& filter) {
  std::string fault;
  for (const uint32_t link_type : {DLT_PFLOG, DLT_IEEE802_11_RADIO, DLT_LINUX_SLL, DLT_EN10MB}) {
    try {
      compile_filter(filter, "", link_type, false);
      return {};
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
  }
  return fault;
}

Link::Link(ReadContext& context, uint32_t link_type)
    : context_(&context), header_(header_of_link(link_type)) {
  if (header_ == Header::kUnknownLink) {
    std::set<std::string>& unknown = context.log.unknown_link_types;
    if (unknown.size() < kMaxNamedLinkTypes) unknown.insert(describe_link_type(link_type));
  }
}

Link::Link(ReadContext& context, const std::string& input, uint32_t link_type, bool byte_swapped)
    : Link(context, link_type) {
  if (header_ != Header::kUnknownLink && !context.options.filter.empty()) {
    filter_ =
        compile_filter(context.options.filter, input + ": --filter: ", link_type, byte_swapped);
  }
}

bool Link::passes_filter(Bytes packet, uint32_t sent_size) const {
  const pcap_pkthdr header{.caplen = static_cast<uint32_t>(packet.size()), .len = sent_size};
  return pcap_offline_filter(filter_.get(), &header, packet.data()) != 0;
}

}  // namespace dnscachesim::formats
