// Packing values into bytes, to pass between processes of one version. Not a stored format.
//
// A struct takes part by listing its members once, for both directions:
//
//   static auto Fields(auto& self) { return std::tie(self.first_arc, self.head); }
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "common/errors.h"

namespace edgewise::inline common {

static_assert(std::endian::native == std::endian::little, "hosts exchange values as they lie");

using Bytes = std::vector<std::byte>;

namespace packing {

// Lists the members instead, for a struct that cannot do so itself.
template <typename T>
struct Layout {
  static auto Fields(auto& self) -> decltype(std::remove_cvref_t<decltype(self)>::Fields(self)) {
    return T::Fields(self);
  }
};

template <typename T>
concept Record = requires(T& value) { Layout<std::remove_const_t<T>>::Fields(value); };
template <typename T>
concept Plain = std::is_trivially_copyable_v<T> && !Record<T>;
template <typename T>
concept Sequence = requires(T& value) { value.resize(0); };

class Writer {
 public:
  Bytes Take() { return std::move(bytes_); }

  void operator()(const Plain auto& value) { Append(std::as_bytes(std::span(&value, 1))); }

  template <Record T>
  void operator()(const T& record) {
    std::apply([this](const auto&... field) { ((*this)(field), ...); }, Layout<T>::Fields(record));
  }

  template <Sequence T>
  void operator()(const T& values) {
    (*this)(std::uint64_t{values.size()});
    if constexpr (Plain<typename T::value_type>) {
      Append(std::as_bytes(std::span(values)));
    } else {
      for (const auto& value : values) (*this)(value);
    }
  }

  template <typename... T>
  void operator()(const std::variant<T...>& choice) {
    (*this)(std::uint64_t{choice.index()});
    std::visit(*this, choice);
  }

  void operator()(std::monostate /*nothing*/) {}

 private:
  void Append(std::span<const std::byte> more) {
    const std::size_t end = bytes_.size();
    bytes_.resize(end + more.size());
    if (!more.empty()) std::memcpy(&bytes_[end], more.data(), more.size());
  }

  Bytes bytes_;
};

class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  void operator()(Plain auto& value) { Fill(std::as_writable_bytes(std::span(&value, 1))); }

  template <Record T>
  void operator()(T& record) {
    std::apply([this](auto&... field) { ((*this)(field), ...); }, Layout<T>::Fields(record));
  }

  template <Sequence T>
  void operator()(T& values) {
    values.resize(Count(rest_.size()));
    if constexpr (Plain<typename T::value_type>) {
      Fill(std::as_writable_bytes(std::span(values)));
    } else {
      for (auto& value : values) (*this)(value);
    }
  }

  template <typename... T>
  void operator()(std::variant<T...>& choice) {
    const std::uint64_t chosen = Count(sizeof...(T) - 1);
    std::uint64_t index = 0;
    ((index++ == chosen ? (*this)(choice.template emplace<T>()) : void()), ...);
  }

  void operator()(std::monostate& /*nothing*/) {}

  void ExpectEnd() const { Expect(rest_.empty()); }

 private:
  static void Expect(bool sound) {
    if (!sound) Fail(ErrorCode::kInternal, "data from another process is damaged");
  }

  std::uint64_t Count(std::uint64_t most) {
    std::uint64_t count = 0;
    (*this)(count);
    Expect(count <= most);
    return count;
  }

  void Fill(std::span<std::byte> out) {
    Expect(out.size() <= rest_.size());
    if (!out.empty()) std::memcpy(out.data(), rest_.data(), out.size());
    rest_ = rest_.subspan(out.size());
  }

  std::span<const std::byte> rest_;
};

}  // namespace packing

template <typename T>
Bytes Pack(const T& value) {
  packing::Writer writer;
  writer(value);
  return writer.Take();
}

template <typename T>
T Unpack(std::span<const std::byte> bytes) {
  T value{};
  packing::Reader reader(bytes);
  reader(value);
  reader.ExpectEnd();
  return value;
}

}  // namespace edgewise::inline common
