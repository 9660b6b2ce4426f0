// Hides the names, addresses and data of DNS messages, and keeps all that a cache depends on.
#pragma once

#include <string>
#include <vector>

#include "formats/event.h"
#include "replay/tools/convert/name_mask.h"
#include "replay/tools/convert/recent_messages.h"

namespace dnscachesim::replay {

/// Reads the secret for an `Anonymizer`: the file's first 4 KiB. Throws if it has under 16 bytes.
std::vector<uint8_t> read_key_file(const std::string& path);

/// A message is rewritten in place, so its size, its compression and each record's size stay.
class Anonymizer {
 public:
  explicit Anonymizer(Bytes secret);

  /// The result lasts until the next call. Empty for a message that cannot be rewritten, because a
  /// name in it points into bytes that also serve as something else.
  std::optional<wire::Message> apply(const wire::Message& message);

  /// The unknown address stays unknown.
  formats::Address apply(const formats::Address& address);

 private:
  enum class Use : uint8_t { kFree, kField, kName };  // of a byte; the last two are settled

  explicit Anonymizer(const Cipher& cipher);

  Cipher::Digest digest_of(const wire::Message& message);
  bool rewrite(const wire::Message& message);
  const uint8_t* note_name_and_fields(const uint8_t* name, size_t fields_size);
  void mask_data(const wire::RawRecord& record);
  void mask_around_names(const wire::RawRecord& record);
  void mask_options(Bytes options);
  void mask_service_parameters(Bytes parameters);
  size_t mask_strings(Bytes data, size_t count, const Alphabet& alphabet);
  void mask_bytes(Bytes data, const Alphabet& alphabet = Alphabet::of_bytes());
  void mask_addresses(Bytes data, size_t address_size);
  bool mask_name(const uint8_t* first);
  bool settle(const uint8_t* original, Bytes value, Use use);

  // Where the copy has what `original` is in the message.
  std::span<uint8_t> in_copy(Bytes original) {
    return std::span(copy_).subspan(static_cast<size_t>(original.data() - original_),
                                    original.size());
  }

  NameMask names_;
  Cipher addresses_;
  Cipher data_;
  Cipher digests_;
  RecentMessages recent_messages_;
  std::vector<std::pair<formats::Address, formats::Address>> recent_addresses_;  // by hash
  const uint8_t* original_ = nullptr;
  std::vector<uint8_t> copy_;
  std::vector<Use> uses_;
  bool has_name_in_fields_ = false;
  std::vector<const uint8_t*> name_starts_;
};

}  // namespace dnscachesim::replay
