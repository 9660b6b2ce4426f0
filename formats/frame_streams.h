// Frame Streams, which carry dnstap: each frame follows its length, and a zero length announces a
// control frame, which has a length of its own.
#pragma once

#include <vector>

#include "cache/base/bytes.h"

namespace dnscachesim::formats::frame_streams {

constexpr size_t kLengthSize = 4;
constexpr size_t kMaxFrameSize = size_t{1} << 20;  // two whole messages take an eighth of it
constexpr std::string_view kContentType = "protobuf:dnstap.Dnstap";

/// A stream runs from `kStart` to `kStop`. One that goes both ways has the others around that.
enum class Control : uint32_t { kAccept = 1, kStart, kStop, kReady, kFinish };

/// A control frame's type and fields.
struct ControlBody {
  static constexpr size_t kOffset = 2 * kLengthSize;

  static constexpr bool may_have_size(size_t size) { return size >= kLengthSize && size <= 512; }

  Bytes bytes;

  Control type() const { return static_cast<Control>(load_be32(bytes.data())); }
  bool opens_stream() const { return type() == Control::kStart || type() == Control::kReady; }
  bool announces_other_content() const {
    return opens_stream() && bytes.size() > kLengthSize &&
           as_text(bytes).find(kContentType) == std::string_view::npos;
  }
};

/// Whole, and with dnstap's content type where one belongs.
inline std::vector<uint8_t> control_frame(Control type) {
  constexpr uint32_t kContentTypeField = 1;
  const bool names_content = type != Control::kStop && type != Control::kFinish;
  const size_t size = kLengthSize + (names_content ? 2 * kLengthSize + kContentType.size() : 0);
  std::vector<uint8_t> frame(ControlBody::kOffset + size);
  uint8_t* out = put_be32(put_be32(&frame[kLengthSize], size), static_cast<uint32_t>(type));
  if (!names_content) return frame;
  out = put_be32(put_be32(out, kContentTypeField), kContentType.size());
  put_bytes(out, as_bytes(kContentType));
  return frame;
}

}  // namespace dnscachesim::formats::frame_streams
