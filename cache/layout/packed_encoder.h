#pragma once

#include <vector>

#include "cache/key.h"
#include "cache/wire/answer.h"

namespace dnscachesim::cache::packed {

/// Writes the format of packed_format.h.
class Encoder {
 public:
  Encoder();

  /// Valid until the next call.
  Bytes encode(const Key& key, const wire::Answer& answer);

 private:
  struct Suffix {
    wire::Name name;
    uint16_t offset;
  };

  bool put_plain(const Key& key, const wire::Answer& answer);
  void put_any(const Key& key, const wire::Answer& answer);
  void put_status(const wire::Answer& answer);
  void put_run(std::span<const wire::Record> run, bool is_last, uint32_t least_ttl);
  void put_data_with_names(const wire::Record& record);
  void put_name(wire::Name name);
  void remember_suffixes(wire::Name name, size_t written, size_t offset);

  std::vector<uint8_t> buffer_;
  uint8_t* out_ = nullptr;
  KeyFields question_;
  std::vector<Suffix> suffixes_;
};

}  // namespace dnscachesim::cache::packed
