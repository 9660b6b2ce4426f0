// Record data parsed into fields, as a general-purpose DNS library holds it.
#pragma once

#include <tuple>

#include "cache/layout/ladder/lists.h"
#include "cache/wire/record.h"

namespace dnscachesim::cache::ladder {

/// A string of 32 bytes, laid out like `std::string`: up to 16 bytes inline, more on the heap.
class Octets {
 public:
  void assign(CountingHeap& heap, Bytes bytes) {
    size_ = bytes.size();
    if (size_ > inline_.size()) spilled_ = heap.allocate<uint8_t>(size_);
    put_bytes(spilled_ != nullptr ? spilled_ : inline_.data(), bytes);
  }
  Bytes bytes() const { return {spilled_ != nullptr ? spilled_ : inline_.data(), size_}; }
  void visit_blocks(BlockVisitor& visit) const {
    if (spilled_ != nullptr) visit({spilled_, size_});
  }

 private:
  uint8_t* spilled_ = nullptr;
  size_t size_ = 0;
  std::array<uint8_t, 16> inline_{};
};

// These differ in where they end on the wire.
struct NameField : Octets {};
struct StringField : Octets {};  ///< with its length byte
struct RestField : Octets {};    ///< all that is left of the data

// Each `fields` lists the members in wire order.

struct A {
  std::array<uint8_t, 4> address;
  static auto fields(auto& self) { return std::tie(self.address); }
};

struct Aaaa {
  std::array<uint8_t, 16> address;
  static auto fields(auto& self) { return std::tie(self.address); }
};

/// Its strings stay in one buffer, each behind its length.
struct Txt {
  RestField strings;
  static auto fields(auto& self) { return std::tie(self.strings); }
};

/// CNAME, DNAME, NS and PTR.
struct Target {
  NameField name;
  static auto fields(auto& self) { return std::tie(self.name); }
};

struct Mx {
  uint16_t preference;
  NameField exchange;
  static auto fields(auto& self) { return std::tie(self.preference, self.exchange); }
};

struct Soa {
  NameField primary, mailbox;
  uint32_t serial, refresh, retry, expire, minimum;
  static auto fields(auto& self) {
    return std::tie(self.primary, self.mailbox, self.serial, self.refresh, self.retry, self.expire,
                    self.minimum);
  }
};

struct Srv {
  uint16_t priority, weight, port;
  NameField target;
  static auto fields(auto& self) {
    return std::tie(self.priority, self.weight, self.port, self.target);
  }
};

struct Naptr {
  uint16_t order, preference;
  StringField flags, services, expression;
  NameField replacement;
  static auto fields(auto& self) {
    return std::tie(self.order, self.preference, self.flags, self.services, self.expression,
                    self.replacement);
  }
};

/// HTTPS too.
struct Svcb {
  uint16_t priority;
  NameField target;
  RestField parameters;
  static auto fields(auto& self) { return std::tie(self.priority, self.target, self.parameters); }
};

struct Ds {
  uint16_t key_tag;
  uint8_t algorithm, digest_type;
  RestField digest;
  static auto fields(auto& self) {
    return std::tie(self.key_tag, self.algorithm, self.digest_type, self.digest);
  }
};

struct Dnskey {
  uint16_t flags;
  uint8_t protocol, algorithm;
  RestField key;
  static auto fields(auto& self) {
    return std::tie(self.flags, self.protocol, self.algorithm, self.key);
  }
};

struct Rrsig {
  uint16_t type_covered;
  uint8_t algorithm, labels;
  uint32_t original_ttl, expiration, inception;
  uint16_t key_tag;
  NameField signer;
  RestField signature;
  static auto fields(auto& self) {
    return std::tie(self.type_covered, self.algorithm, self.labels, self.original_ttl,
                    self.expiration, self.inception, self.key_tag, self.signer, self.signature);
  }
};

struct Nsec {
  NameField next;
  RestField types;
  static auto fields(auto& self) { return std::tie(self.next, self.types); }
};

struct Nsec3 {
  uint8_t algorithm, flags;
  uint16_t iterations;
  StringField salt, next_hash;
  RestField types;
  static auto fields(auto& self) {
    return std::tie(self.algorithm, self.flags, self.iterations, self.salt, self.next_hash,
                    self.types);
  }
};

/// Any other type, and data that does not fit its type.
struct Opaque {
  RestField data;
  static auto fields(auto& self) { return std::tie(self.data); }
};

}  // namespace dnscachesim::cache::ladder
