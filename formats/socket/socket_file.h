// A listening Unix socket, and its name in the file system.
#pragma once

#include <sys/stat.h>

#include "formats/socket/descriptor.h"
#include "formats/socket/socket_options.h"

namespace dnscachesim::formats {

/// Its owner and its group may connect. Neither it nor its connections ever block.
class SocketFile {
 public:
  /// Takes the place of a socket that no program has open. Throws if anything else has the name.
  explicit SocketFile(const SocketOptions& options);
  SocketFile(const SocketFile&) = delete;
  SocketFile& operator=(const SocketFile&) = delete;
  ~SocketFile() { remove(); }

  int descriptor() const { return socket_.number(); }
  /// If none is open, `errno` says why.
  Descriptor accept() const;

 private:
  void bind_path() const;
  void require_abandoned() const;
  void remove() const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string path_;
  Descriptor socket_;
  struct stat file_ {};
};

}  // namespace dnscachesim::formats
