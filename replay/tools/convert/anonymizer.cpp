#include "replay/tools/convert/anonymizer.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <system_error>

#include "cache/key.h"

namespace dnscachesim::replay {
namespace {

constexpr size_t kLeastKeySize = 16;
constexpr size_t kMostKeySize = 4096;

constexpr uint16_t kHinfo = 13, kSig = 24, kNxt = 30, kCdnskey = 60, kSpf = 99, kCaa = 257;
constexpr uint16_t kPaddingOption = 12;
constexpr uint16_t kLastPlainParameter = 3;  // mandatory, alpn, no-default-alpn, port (RFC 9460)
constexpr uint16_t kIpv4Hint = 4, kIpv6Hint = 6;
constexpr size_t kKeyTagAt = 16;       // in RRSIG
constexpr size_t kKeyFieldsSize = 4;   // flags and algorithms, in DNSKEY and NSEC3
constexpr size_t kSubnetHeadSize = 4;  // family and prefix lengths
constexpr size_t kAllStrings = SIZE_MAX;
constexpr size_t kRecentAddresses = size_t{1} << 18;

Bytes after(Bytes data, size_t size) {
  return data.subspan(std::min(size, data.size()));
}

// Calls `visit` with the fields in which repeats of one answer differ: the ID and each TTL.
template <typename Visitor>
void for_each_passing_field(const wire::Message& message, Visitor visit) {
  constexpr size_t kTtlToData = 6;
  visit(message.bytes().first(2));
  for (const wire::RawRecord& record : message.records())
    visit(Bytes(record.data.data() - kTtlToData, 4));
}

}  // namespace

std::vector<uint8_t> read_key_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::vector<uint8_t> secret(kMostKeySize);
  if (file) secret.resize(std::fread(secret.data(), 1, secret.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  if (secret.size() < kLeastKeySize) {
    throw std::runtime_error(path + ": a key needs at least " + std::to_string(kLeastKeySize) +
                             " bytes; make one with `head -c 32 /dev/urandom`");
  }
  return secret;
}

Anonymizer::Anonymizer(Bytes secret) : Anonymizer(Cipher::from_secret(secret)) {}

Anonymizer::Anonymizer(const Cipher& cipher)
    : names_(cipher.derive(as_bytes("names"))),
      addresses_(cipher.derive(as_bytes("addresses"))),
      data_(cipher.derive(as_bytes("data"))),
      digests_(cipher.derive(as_bytes("digests"))),
      recent_addresses_(kRecentAddresses) {}

formats::Address Anonymizer::apply(const formats::Address& address) {
  if (address == formats::Address{}) return address;
  auto& [plain, masked] = recent_addresses_[cache::stable_hash(address.octets) % kRecentAddresses];
  if (plain != address) {
    plain = masked = address;
    addresses_.permute_address(std::span(masked.octets).last(address.bytes().size()));
  }
  return masked;
}

std::optional<wire::Message> Anonymizer::apply(const wire::Message& message) {
  original_ = message.bytes().data();
  const Cipher::Digest digest = digest_of(message);
  const Bytes known = recent_messages_.find(digest, copy_.size());
  if (!known.empty()) {
    put_bytes(copy_.data(), known);
    for_each_passing_field(message, [&](Bytes field) { put_bytes(in_copy(field).data(), field); });
  } else if (!rewrite(message)) {
    return std::nullopt;
  } else if (!has_name_in_fields_) {
    recent_messages_.add(digest, copy_);
  }

  wire::Message masked;
  const bool is_intact = masked.parse(copy_) == wire::ParseError::kNone &&
                         masked.bytes().size() == copy_.size() &&
                         masked.has_question() == message.has_question();
  return is_intact ? std::optional(masked) : std::nullopt;
}

Cipher::Digest Anonymizer::digest_of(const wire::Message& message) {
  copy_.assign(message.bytes().begin(), message.bytes().end());
  for_each_passing_field(message, [&](Bytes field) { std::ranges::fill(in_copy(field), 0); });
  return digests_.digest(copy_);
}

bool Anonymizer::rewrite(const wire::Message& message) {
  copy_.assign(message.bytes().begin(), message.bytes().end());
  uses_.assign(copy_.size(), Use::kFree);
  has_name_in_fields_ = false;
  name_starts_.clear();
  const uint8_t* next = original_ + wire::kHeaderSize;
  for (size_t questions = load_be16(original_ + 4); questions > 0; --questions)
    next = note_name_and_fields(next, wire::kQuestionFieldsSize);
  for (const wire::RawRecord& record : message.records()) {
    note_name_and_fields(next, wire::kRecordFieldsSize);
    next = record.data.data() + record.data.size();
    if (!record.data.empty()) mask_data(record);
  }
  // Names go last, as one may point into data that is otherwise opaque.
  return std::ranges::all_of(name_starts_, [&](const uint8_t* first) { return mask_name(first); });
}

// The fields stay as they are. Returns their end.
const uint8_t* Anonymizer::note_name_and_fields(const uint8_t* name, size_t fields_size) {
  name_starts_.push_back(name);
  const uint8_t* fields = wire::skip_name(name);
  settle(fields, {fields, fields_size}, Use::kField);
  return fields + fields_size;
}

void Anonymizer::mask_data(const wire::RawRecord& record) {
  const Bytes data = record.data;
  const uint16_t type = record.type;
  if (wire::holds_names(type, data)) {
    mask_around_names(record);
  } else if ((type == wire::type::kA || type == wire::type::kAaaa) &&
             record.rclass == wire::kClassIn) {
    mask_addresses(data, data.size());
  } else if (type == wire::type::kOpt) {
    mask_options(data);
  } else if (type == wire::type::kTxt || type == kSpf || type == kHinfo) {
    mask_strings(data, kAllStrings, Alphabet::of_text());
  } else if (type == wire::type::kNsec3) {  // a salt and a hash precede the list of types
    mask_strings(after(data, kKeyFieldsSize), 2, Alphabet::of_bytes());
  } else if (type == wire::type::kDnskey || type == kCdnskey) {
    mask_bytes(after(data, kKeyFieldsSize));
  } else if (type == kCaa && data.size() > 1) {  // flags and a tag precede the value
    mask_bytes(after(data, size_t{2} + data[1]), Alphabet::of_text());
  } else {
    mask_bytes(data);
  }
}

// Preferences, ports, timers and lists of types stay.
void Anonymizer::mask_around_names(const wire::RawRecord& record) {
  const wire::DataShape shape = wire::shape_of(record.type);
  const Bytes strings = record.data.subspan(shape.head);
  const uint8_t* at = strings.data() + mask_strings(strings, shape.strings, Alphabet::of_text());
  for (int i = 0; i < shape.names; ++i) {
    name_starts_.push_back(at);
    at = wire::skip_name(at);
  }
  const Bytes tail(at, record.data.data() + record.data.size());
  if (record.type == wire::type::kSoa) {
    mask_bytes(tail.first(4));  // the serial
  } else if (record.type == wire::type::kSvcb || record.type == wire::type::kHttps) {
    mask_service_parameters(tail);
  } else if (record.type == wire::type::kRrsig || record.type == kSig) {
    mask_bytes(record.data.subspan(kKeyTagAt, 2));
    mask_bytes(tail);
  } else if (record.type != wire::type::kNsec && record.type != kNxt) {
    mask_bytes(tail);
  }
}

void Anonymizer::mask_options(Bytes options) {
  const uint8_t* end = options.data();
  wire::for_each_option(options, [&](uint16_t code, Bytes data) {
    end = data.data() + data.size();
    std::optional<wire::ClientSubnet> subnet;
    if (code == wire::option::kClientSubnet) subnet = wire::ClientSubnet::parse(data);
    if (subnet) {
      const size_t size = subnet->address_bits() / 8;
      addresses_.permute_address(std::span(subnet->address).first(size));
      const wire::ClientSubnet network = subnet->cut_to(subnet->source_prefix);
      const std::span<uint8_t> address = in_copy(data.subspan(kSubnetHeadSize));
      std::ranges::fill(address, 0);
      put_bytes(address.data(), Bytes(network.address).first(std::min(address.size(), size)));
    } else if (code == wire::option::kExtendedError) {
      mask_bytes(after(data, 2), Alphabet::of_text());
    } else if (code == kPaddingOption) {
      std::ranges::fill(in_copy(data), 0);
    } else {
      mask_bytes(data);
    }
  });
  // Of an option that is cut short, the code and length stay so that it still is.
  mask_bytes(after({end, options.data() + options.size()}, 4));
}

// They are laid out as EDNS options are.
void Anonymizer::mask_service_parameters(Bytes parameters) {
  const uint8_t* end = parameters.data();
  wire::for_each_option(parameters, [&](uint16_t key, Bytes value) {
    end = value.data() + value.size();
    if (key == kIpv4Hint || key == kIpv6Hint) {
      mask_addresses(value, key == kIpv4Hint ? 4 : 16);
    } else if (key > kLastPlainParameter) {
      mask_bytes(value);
    }
  });
  mask_bytes({end, parameters.data() + parameters.size()});
}

// Masks up to `count` character strings, keeping their lengths, and returns the size of them all.
size_t Anonymizer::mask_strings(Bytes data, size_t count, const Alphabet& alphabet) {
  size_t at = 0;
  for (; count > 0 && at < data.size(); --count) {
    const size_t size = std::min<size_t>(data[at], data.size() - at - 1);
    mask_bytes(data.subspan(at + 1, size), alphabet);
    at += 1 + size;
  }
  return at;
}

void Anonymizer::mask_bytes(Bytes data, const Alphabet& alphabet) {
  data_.permute(in_copy(data), alphabet);
}

void Anonymizer::mask_addresses(Bytes data, size_t address_size) {
  for (; data.size() >= address_size; data = data.subspan(address_size)) {
    addresses_.permute_address(in_copy(data.first(address_size)));
  }
  mask_bytes(data);
}

// Writes each label and pointer wherever in the message it lies. False if that is in the way of
// another name or a field.
bool Anonymizer::mask_name(const uint8_t* first) {
  wire::NameBuffer plain;
  wire::NameBuffer buffer;
  wire::Name rest =
      names_.apply(wire::CompressedName(original_, first).expand(plain.data()), buffer);
  for (const uint8_t* at = first;;) {
    const bool is_pointer = *at >= wire::kPointerMark;
    const Bytes part = is_pointer ? Bytes(at, 2) : rest.bytes().first(size_t{1} + *at);
    if (!settle(at, part, Use::kName)) return false;
    if (is_pointer) {
      at = original_ + (load_be16(at) & wire::kMaxPointerTarget);
    } else if (rest.is_root()) {
      return true;
    } else {
      at += part.size();
      rest = rest.parent();
    }
  }
}

// Writes `value` for good. False if some byte has been given another value for good.
bool Anonymizer::settle(const uint8_t* original, Bytes value, Use use) {
  auto at = static_cast<size_t>(original - original_);
  has_name_in_fields_ |= at < wire::kHeaderSize;
  for (const uint8_t byte : value) {
    if (uses_[at] != Use::kFree && copy_[at] != byte) return false;
    has_name_in_fields_ |= uses_[at] == Use::kField;
    uses_[at] = use;
    copy_[at++] = byte;
  }
  return true;
}

}  // namespace dnscachesim::replay
