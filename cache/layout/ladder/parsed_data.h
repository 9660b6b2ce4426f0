// The data of a record of any type, as a variant of parsed forms.
#pragma once

#include <variant>

#include "cache/layout/ladder/record_fields.h"

namespace dnscachesim::cache::ladder {

/// Holds a value inside the variant.
template <typename T>
class Inline {
 public:
  Inline(CountingHeap& /*heap*/, const T& value) : value_(value) {}
  const T& get() const { return value_; }
  void visit_blocks(BlockVisitor& /*visit*/) const {}

 private:
  T value_;
};

/// Holds a value in an allocation of its own.
template <typename T>
class Boxed {
 public:
  Boxed(CountingHeap& heap, const T& value)
      : value_(std::construct_at(heap.allocate<T>(1), value)) {}
  const T& get() const { return *value_; }
  void visit_blocks(BlockVisitor& visit) const { visit({value_, sizeof(T)}); }

 private:
  T* value_;
};

/// `Large` is `Inline` or `Boxed`, and holds every form that is larger than an address.
template <template <typename> typename Large>
class ParsedData {
 public:
  ParsedData(CountingHeap& heap, uint16_t type, Bytes data);

  /// The data in wire form. It is written to `scratch` unless it is stored in one piece.
  Bytes to_wire(uint8_t* scratch) const;
  void visit_blocks(BlockVisitor& visit) const;

 private:
  using Variant =
      std::variant<Inline<A>, Inline<Aaaa>, Large<Txt>, Large<Target>, Large<Mx>, Large<Soa>,
                   Large<Srv>, Large<Naptr>, Large<Svcb>, Large<Ds>, Large<Dnskey>, Large<Rrsig>,
                   Large<Nsec>, Large<Nsec3>, Large<Opaque>>;

  static Variant parse(CountingHeap& heap, uint16_t type, Bytes data);
  template <typename Form, template <typename> typename Holder = Large>
  static Variant parse_as(CountingHeap& heap, Bytes data);

  Variant variant_;
};

}  // namespace dnscachesim::cache::ladder
