#include "formats/socket/sender.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace dnscachesim::formats {
namespace {

using namespace frame_streams;

constexpr size_t kReadSize = size_t{64} << 10;
constexpr std::string_view kNoFrames = "sent something other than Frame Streams";

}  // namespace

Sender::Sender(Descriptor socket, Inbox& inbox) : socket_(std::move(socket)), inbox_(inbox) {
  inbox_.note_connection();
}

bool Sender::receive() {
  std::array<uint8_t, kReadSize> fresh;
  const ssize_t size = recv(descriptor(), fresh.data(), fresh.size(), 0);
  if (size < 0 && errno == EAGAIN) return !is_draining_;
  if (size <= 0) {
    if (!unread_.empty() && !is_draining_) inbox_.note_fault("left in the middle of a frame");
    return false;
  }
  unread_.insert(unread_.end(), fresh.begin(), fresh.begin() + size);
  Bytes rest = unread_;
  const std::string_view fault = take_frames(rest);
  unread_.erase(unread_.begin(), unread_.end() - std::ssize(rest));
  if (!fault.empty()) inbox_.note_fault(fault);
  return fault.empty();
}

void Sender::drain() {
  is_draining_ = true;
  shutdown(descriptor(), SHUT_RD);
  while (receive()) {
  }
}

std::string_view Sender::take_frames(Bytes& unread) {
  for (take_data_frames(unread); unread.size() >= kLengthSize; take_data_frames(unread)) {
    const size_t data_size = load_be32(unread.data());
    if (data_size > kMaxFrameSize) return kNoFrames;
    if (data_size != 0 || unread.size() < ControlBody::kOffset) break;
    const size_t size = load_be32(&unread[kLengthSize]);
    if (!ControlBody::may_have_size(size)) return kNoFrames;
    if (unread.size() < ControlBody::kOffset + size) break;
    const std::string_view fault = obey({unread.subspan(ControlBody::kOffset, size)});
    if (!fault.empty()) return fault;
    unread = unread.subspan(ControlBody::kOffset + size);
  }
  return {};
}

void Sender::take_data_frames(Bytes& unread) {
  size_t end = 0;
  uint64_t count = 0;
  for (; unread.size() - end >= kLengthSize; ++count) {
    const size_t size = load_be32(&unread[end]);
    if (size == 0 || size > kMaxFrameSize || unread.size() - end < kLengthSize + size) break;
    end += kLengthSize + size;
  }
  inbox_.put(unread.first(end), count);
  unread = unread.subspan(end);
}

std::string_view Sender::obey(ControlBody control) {
  if (control.announces_other_content()) return "offered something other than dnstap";
  if (control.type() == Control::kReady) {
    expects_replies_ = true;
    reply(Control::kAccept);
  } else if (control.type() == Control::kStop && expects_replies_) {
    reply(Control::kFinish);
    shutdown(descriptor(), SHUT_WR);
  }
  return {};
}

// It fails only if the sender has gone or reads no replies, and its frames count all the same.
void Sender::reply(Control type) const {
  const std::vector<uint8_t> frame = control_frame(type);
  send(descriptor(), frame.data(), frame.size(), MSG_NOSIGNAL);
}

}  // namespace dnscachesim::formats
