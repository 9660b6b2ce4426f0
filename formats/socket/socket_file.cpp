#include "formats/socket/socket_file.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace dnscachesim::formats {
namespace {

constexpr int kFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;
constexpr mode_t kMode = 0660;
constexpr size_t kLongestPath = sizeof(sockaddr_un::sun_path) - 1;
constexpr auto kSameOwner = static_cast<uid_t>(-1);

// `call` is `bind` or `connect`.
bool call_at(const std::string& path, auto call, const Descriptor& socket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, kLongestPath);
  return call(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

SocketFile::SocketFile(const SocketOptions& options)
    : path_(options.path), socket_(socket(AF_UNIX, SOCK_STREAM | kFlags, 0)) {
  if (!socket_.is_open()) fail(std::strerror(errno));
  if (path_.size() > kLongestPath)
    fail("a socket's path has at most " + std::to_string(kLongestPath) + " bytes");
  bind_path();
  const auto require = [this](bool succeeded, const char* step) {
    if (succeeded) return;
    const std::string cause = std::strerror(errno);
    remove();
    fail(step + cause);
  };
  const char* path = path_.c_str();
  require(lstat(path, &file_) == 0 && listen(socket_.number(), SOMAXCONN) == 0, "");
  if (options.group) require(lchown(path, kSameOwner, *options.group) == 0, "--listen-group: ");
  require(chmod(path, kMode) == 0, "");
}

Descriptor SocketFile::accept() const {
  return Descriptor(accept4(socket_.number(), nullptr, nullptr, kFlags));
}

void SocketFile::bind_path() const {
  if (call_at(path_, bind, socket_)) return;
  if (errno == EADDRINUSE) {
    require_abandoned();
    if (unlink(path_.c_str()) == 0 && call_at(path_, bind, socket_)) return;
  }
  fail(errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
}

// The probe is of another type than a listener, which therefore sees no connection.
void SocketFile::require_abandoned() const {
  struct stat file {};
  if (lstat(path_.c_str(), &file) != 0) fail(std::strerror(errno));
  if (!S_ISSOCK(file.st_mode)) fail("it exists, and is no socket");
  const Descriptor probe(socket(AF_UNIX, SOCK_DGRAM | kFlags, 0));
  if (call_at(path_, connect, probe) || errno == EPROTOTYPE)
    fail("another program is using this socket");
  if (errno != ECONNREFUSED) fail(std::strerror(errno));
}

// The name may have gone to another file meanwhile.
void SocketFile::remove() const {
  struct stat file {};
  if (lstat(path_.c_str(), &file) == 0 && file.st_dev == file_.st_dev &&
      file.st_ino == file_.st_ino)
    unlink(path_.c_str());
}

void SocketFile::fail(const std::string& cause) const {
  throw std::runtime_error(path_ + ": cannot listen: " + cause);
}

}  // namespace dnscachesim::formats
