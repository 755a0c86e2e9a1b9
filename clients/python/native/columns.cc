// The columns of a result. An array keeps its column alive, and is the very same memory.
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <charconv>

#include "clients/python/native/module.h"
#include "common/match.h"
#include "edgewise/table.h"

namespace edgewise::python {
namespace {

template <typename T>
nb::object ArrayOf(T* data, std::size_t size, nb::handle owner) {
  return nb::ndarray<nb::numpy, T, nb::ndim<1>>(data, {size}, owner).cast();
}

// The numbers, or the offsets and the bytes of text.
nb::tuple BuffersOf(nb::pointer_and_handle<TypedColumn> column) {
  return Match(
      column.p->values,
      [&](auto& numbers) {
        return nb::make_tuple(ArrayOf(numbers.data(), numbers.size(), column.h));
      },
      [&](Strings& text) {
        auto* const bytes = reinterpret_cast<std::uint8_t*>(text.bytes.data());
        return nb::make_tuple(ArrayOf(text.offsets.data(), text.offsets.size(), column.h),
                              ArrayOf(bytes, text.bytes.size(), column.h));
      });
}

nb::object ValidityOf(nb::pointer_and_handle<TypedColumn> column) {
  std::vector<std::uint8_t>& bits = column.p->validity;
  return column.p->nullable ? ArrayOf(bits.data(), bits.size(), column.h) : nb::none();
}

nb::list TextsOf(const TypedColumn& column) {
  const Strings& text = column.strings();
  nb::list texts;
  for (std::size_t row = 0; row < text.size(); ++row)
    texts.append(nb::str(text[row].data(), text[row].size()));
  return texts;
}

// None unless each text is an integer of 64 bits.
nb::object ParsedIntegers(const TypedColumn& column) {
  const Strings& text = column.strings();
  TypedColumn::Integers integers(text.size());
  for (std::size_t row = 0; row < text.size(); ++row) {
    const auto [end, error] = std::from_chars(text[row].begin(), text[row].end(), integers[row]);
    if (error != std::errc() || end != text[row].end()) return nb::none();
  }
  return nb::cast(TypedColumn{std::move(integers)}).attr("buffers")()[0];
}

}  // namespace

void BindColumns(nb::module_& module) {
  nb::class_<TypedColumn>(module, "Column")
      .def_ro("name", &TypedColumn::name)
      .def_ro("holds_ids", &TypedColumn::holds_ids)
      .def("__len__", &TypedColumn::size)
      .def("buffers", BuffersOf)
      .def("validity", ValidityOf)
      .def("texts", TextsOf)
      .def("parsed_integers", ParsedIntegers);
}

}  // namespace edgewise::python
