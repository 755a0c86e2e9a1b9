#include "graph/io/columnar/module/module.h"

namespace edgewise::graph {
namespace {

class Module final : public ArrowLibrary {
 public:
  std::unique_ptr<ColumnarFile> Open(Container container, int descriptor) const override {
    return OpenFile(container, descriptor);
  }

  std::unique_ptr<ColumnarWriter> Write(Container container,
                                        std::function<void(std::string_view)> sink) const override {
    return NewWriter(container, std::move(sink));
  }

  bool Restores(const std::string& type, std::span<const std::int64_t> offsets,
                std::span<const char> bytes) const override {
    constexpr std::size_t kRowsAtOnce = 1 << 16;
    const TypePointer wanted = UnpackType(type)->field(0)->type();
    for (std::size_t first = 0; first + 1 < offsets.size(); first += kRowsAtOnce) {
      const arrow::LargeStringArray texts =
          ViewOf(offsets.subspan(first, std::min(kRowsAtOnce + 1, offsets.size() - first)), bytes);
      const arrow::Result<ArrayPointer> values = ValuesOf(texts, wanted);
      if (!values.ok()) return false;
      const auto again = TextOf(*values);
      for (std::int64_t row = 0; row < texts.length(); ++row) {
        if (texts.GetView(row) != (again->IsValid(row) ? again->GetView(row) : "")) return false;
      }
    }
    return true;
  }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] const ArrowLibrary* EdgewiseArrow() {
  static const Module module;
  return &module;
}

}  // namespace edgewise::graph
