// Writes events as a capture that this program and others can read.
#pragma once

#include "formats/event.h"
#include "formats/write/byte_sink.h"

namespace dnscachesim::formats {

/// Memory does not grow with the number of events.
class EventWriter {
 public:
  virtual ~EventWriter() = default;

  virtual void write(const Event& event) = 0;
  /// Ends the capture and finishes the sink.
  virtual void finish() = 0;
};

enum class WrittenFormat : uint8_t { kPcap, kDnstap };

/// From .pcap or .cap, or .dnstap, .fstrm or .tap, before any compression extension.
std::optional<WrittenFormat> written_format_of(std::string_view file_name);

/// Ethernet frames with nanosecond times. pcap has no field for `Event::side`. Messages are in
/// the clear, so a server port that is unknown or for encrypted DNS is written as 53.
std::unique_ptr<EventWriter> make_pcap_writer(ByteSink& sink);

/// Frame Streams. An unknown side is written as the client side.
std::unique_ptr<EventWriter> make_dnstap_writer(ByteSink& sink);

/// The sink must outlive the writer.
std::unique_ptr<EventWriter> make_event_writer(WrittenFormat format, ByteSink& sink);

}  // namespace dnscachesim::formats
