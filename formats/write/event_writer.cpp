#include "formats/write/event_writer.h"

namespace dnscachesim::formats {

std::optional<WrittenFormat> written_format_of(std::string_view file_name) {
  const std::string_view name = without_compression_extension(file_name);
  for (const char* extension : {".pcap", ".cap"}) {
    if (has_extension(name, extension)) return WrittenFormat::kPcap;
  }
  for (const char* extension : {".dnstap", ".fstrm", ".tap"}) {
    if (has_extension(name, extension)) return WrittenFormat::kDnstap;
  }
  return std::nullopt;
}

std::unique_ptr<EventWriter> make_event_writer(WrittenFormat format, ByteSink& sink) {
  return format == WrittenFormat::kPcap ? make_pcap_writer(sink) : make_dnstap_writer(sink);
}

}  // namespace dnscachesim::formats
