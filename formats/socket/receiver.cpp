#include "formats/socket/receiver.h"

#include <poll.h>

#include <cerrno>

namespace dnscachesim::formats {

Receiver::Receiver(const SocketOptions& options, std::optional<uint32_t> duration_seconds,
                   const ReadControl& control, Inbox& inbox)
    : control_(control),
      inbox_(inbox),
      deadline_(duration_seconds ? Clock::now() + std::chrono::seconds(*duration_seconds)
                                 : Clock::time_point::max()),
      socket_(options),
      serving_(std::async(std::launch::async, [this] { serve(); })) {}

bool Receiver::has_ended() const {
  if (serving_.wait_for(Clock::duration::zero()) != std::future_status::ready) return false;
  serving_.get();
  return true;
}

void Receiver::serve() {
  while (!is_cancelled_ && !control_.stopped() && Clock::now() < deadline_) serve_those_ready();
  accept_all();
  for (; !senders_.empty(); senders_.pop_front()) senders_.front().drain();
}

// Each gets one read, so that a busy one keeps no other waiting.
void Receiver::serve_those_ready() {
  std::vector<pollfd> requests;
  requests.reserve(senders_.size() + 1);
  for (const Sender& sender : senders_) requests.push_back({sender.descriptor(), POLLIN});
  // A connection that cannot be accepted would end every wait at once.
  if (!lacks_descriptors_) requests.push_back({socket_.descriptor(), POLLIN});
  poll(requests.data(), requests.size(), kStopCheckMilliseconds);

  auto request = requests.begin();
  for (auto sender = senders_.begin(); sender != senders_.end(); ++request) {
    const bool stays = request->revents == 0 || sender->receive();
    sender = stays ? std::next(sender) : senders_.erase(sender);
  }
  if (lacks_descriptors_ || request->revents != 0) accept_all();
}

void Receiver::accept_all() {
  for (;;) {
    Descriptor connection = socket_.accept();
    if (!connection.is_open()) break;
    senders_.emplace_back(std::move(connection), inbox_);
  }
  lacks_descriptors_ = errno != EAGAIN;
}

}  // namespace dnscachesim::formats
