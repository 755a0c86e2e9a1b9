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
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "common/errors.h"
#include "common/shared_array.h"

namespace edgewise::inline common {

static_assert(std::endian::native == std::endian::little, "hosts exchange values as they lie");

using Bytes = std::vector<std::byte>;
using ByteSink = std::function<void(std::span<const std::byte>)>;

// A sink that appends to the bytes.
ByteSink AppendingTo(Bytes& bytes);

// Bytes that arrive in parts. Each part lasts until the next is asked for, and none is empty.
struct Inflow {
  std::uint64_t size = 0;
  std::function<std::span<const std::byte>()> next;
};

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

// A SharedArray packs as a vector does, so either can be unpacked as the other.
template <typename Sink>
class Writer {
 public:
  // Calls the sink with each span of bytes, or of a SharedArray with the whole.
  explicit Writer(const Sink& sink) : sink_(sink) {}

  template <typename T>
  void operator()(const SharedArray<T>& values) {
    (*this)(std::uint64_t{values.size()});
    sink_(values.template As<std::byte>());
  }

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
  void Append(std::span<const std::byte> more) { sink_(more); }

  const Sink& sink_;
};

class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : part_(bytes), inflow_{bytes.size()} {}
  // The folder is for a Spool.
  Reader(Inflow inflow, std::filesystem::path folder)
      : inflow_(std::move(inflow)), folder_(std::move(folder)) {}

  template <typename T>
  void operator()(SharedArray<T>& values) {
    const std::uint64_t size = Count(inflow_.size / sizeof(T)) * sizeof(T);
    Spool spool(folder_, size);
    while (spool.size() < size) spool.Append(Take(size - spool.size()));
    values = std::move(spool).Finish<T>();
  }

  void operator()(Plain auto& value) { Fill(std::as_writable_bytes(std::span(&value, 1))); }

  template <Record T>
  void operator()(T& record) {
    std::apply([this](auto&... field) { ((*this)(field), ...); }, Layout<T>::Fields(record));
  }

  template <Sequence T>
  void operator()(T& values) {
    values.resize(Count(inflow_.size));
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

  void ExpectEnd() const { Expect(inflow_.size == 0); }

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

  // At least one byte.
  std::span<const std::byte> Take(std::uint64_t most) {
    if (part_.empty() && inflow_.next) part_ = inflow_.next();
    const std::span<const std::byte> taken = part_.first(std::min(most, part_.size()));
    Expect(!taken.empty() && taken.size() <= inflow_.size);
    part_ = part_.subspan(taken.size());
    inflow_.size -= taken.size();
    return taken;
  }

  void Fill(std::span<std::byte> out) {
    while (!out.empty()) {
      const std::span<const std::byte> taken = Take(out.size());
      std::memcpy(out.data(), taken.data(), taken.size());
      out = out.subspan(taken.size());
    }
  }

  std::span<const std::byte> part_;
  Inflow inflow_;  // Its size is that of what is left.
  std::filesystem::path folder_;
};

}  // namespace packing

template <typename T>
std::uint64_t PackedSize(const T& value) {
  std::uint64_t size = 0;
  const auto count = [&](std::span<const std::byte> more) { size += more.size(); };
  packing::Writer{count}(value);
  return size;
}

// Hands the packed bytes to `sink` in parts, and never holds them all.
template <typename T>
void PackInto(const T& value, const auto& sink) {
  const auto pass_on = [&]<typename More>(const More& more) {
    if constexpr (std::is_same_v<More, SharedBytes>) {
      more.InParts(sink);
    } else if (!more.empty()) {
      sink(more);
    }
  };
  packing::Writer{pass_on}(value);
}

template <typename T>
Bytes Pack(const T& value) {
  Bytes bytes;
  bytes.reserve(PackedSize(value));
  PackInto(value, AppendingTo(bytes));
  return bytes;
}

// From a span of bytes, or from an Inflow and a folder.
template <typename T, typename... From>
T Unpack(From&&... from) {
  T value{};
  packing::Reader reader(std::forward<From>(from)...);
  reader(value);
  reader.ExpectEnd();
  return value;
}

// A value that is packed only as it is sent.
struct Parcel {
  template <typename T>
  static Parcel Of(std::shared_ptr<T> value) {
    const std::size_t size = PackedSize(*value);
    return {size, [value = std::move(value)](const ByteSink& sink) { PackInto(*value, sink); }};
  }
  template <typename T>
  static Parcel Of(T value) {
    return Of(std::make_shared<const T>(std::move(value)));
  }

  Bytes Whole() const;

  std::uint64_t size = 0;
  std::function<void(const ByteSink&)> write;
};

// The bytes must outlive it.
Inflow InflowOf(std::span<const std::byte> bytes);

}  // namespace edgewise::inline common
