#include "coordinator/part_store.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "common/atomic_file.h"
#include "common/shared_array.h"
#include "common/text.h"
#include "coordinator/graph_store.h"
#include "graph/io/rows.h"

namespace edgewise::coordinator {
namespace {

constexpr std::uint32_t kMostParts = 100'000;  // Their list must fit in a message.

struct Part {
  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  std::vector<std::string> names;
  std::uint64_t rows = 0;
  std::vector<Extent> batches;  // Packed, in the file of the upload.

  bool Has(std::string_view name) const { return std::ranges::count(names, name) > 0; }
};

std::vector<std::string> CheckedNames(const Columns& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &TypedColumn::name);
  if (names != std::vector<std::string>{"vertex"} &&
      (names.size() < 2 || names[0] != "source" || names[1] != "target"))
    Reject("the columns of a part begin with source and target, or are just vertex");
  return names;
}

bool HasRole(std::string_view name) {
  return name == "source" || name == "target" || name == "weight" || name == "type";
}

void AddBatch(const Columns& columns, graph::RowsReader& graph) {
  const auto view = [&](std::string_view name) {
    const auto column = std::ranges::find(columns, name, &TypedColumn::name);
    return column == columns.end() ? graph::ColumnView() : graph::ViewOf(*column);
  };
  if (columns.size() == 1) return graph.AddVertices(view("vertex"));
  const auto first_row = static_cast<std::uint32_t>(graph.count());
  graph.AddRows(view("source"), view("target"), view("weight"), view("type"));
  for (const TypedColumn& column : columns) {
    if (!HasRole(column.name)) graph.KeepCells(column.name, first_row, graph::ViewOf(column));
  }
}

// The first that has edges, whose columns all such must have.
Part ModelOf(std::span<const Part> parts) {
  const auto first = std::ranges::find_if(parts, [](const Part& own) { return own.Has("source"); });
  for (const Part& part : std::span(first, parts.end())) {
    if (part.Has("source") && part.names != first->names) {
      Reject("part {} has the columns {}, but part {} has {}", &part - parts.data(),
             Printable(fmt::to_string(fmt::join(part.names, ", "))), first - parts.begin(),
             Printable(fmt::to_string(fmt::join(first->names, ", "))));
    }
  }
  return first == parts.end() ? Part() : *first;
}

ReadOptions ReadingOf(const JoinOptions& options, const Part& model) {
  ReadOptions reading{.directed = options.directed,
                      .weighted = model.Has("weight"),
                      .multigraph = options.multigraph,
                      .ids = options.ids,
                      .repeats = options.repeats};
  if (!std::ranges::all_of(model.names, HasRole)) reading.keep_columns = {"all"};
  return reading;
}

}  // namespace

// All its parts share one file without a name, which goes with the process however that ends.
class PartStore::Upload {
 public:
  Part::Extent Append(const std::filesystem::path& folder, const Bytes& batch) {
    const std::scoped_lock lock(mutex_);
    if (!file_) file_ = OpenScratchFile(folder, 0);
    // A write that has failed may have left some bytes behind.
    if (!file_ || lseek(file_.get(), static_cast<off_t>(size_), SEEK_SET) < 0 ||
        !WriteAll(file_.get(), {reinterpret_cast<const char*>(batch.data()), batch.size()})) {
      const int error_number = errno;
      FailWithErrno(error_number, "cannot write " + folder.string());
    }
    return {std::exchange(size_, size_ + batch.size()), batch.size()};
  }

  void Add(std::uint32_t number, const Part& part) {
    const std::scoped_lock lock(mutex_);
    parts_.try_emplace(number, part);
  }

  std::vector<std::uint32_t> Numbers() const {
    const std::scoped_lock lock(mutex_);
    const auto numbers = std::views::keys(parts_);
    return {numbers.begin(), numbers.end()};
  }

  // With the file that they lie in.
  std::pair<std::vector<Part>, SharedBytes> First(std::uint32_t count) const {
    const std::scoped_lock lock(mutex_);
    std::vector<Part> parts;
    for (auto next = parts_.begin(); parts.size() < count; ++next) {
      if (next == parts_.end() || next->first != parts.size())
        Fail(ErrorCode::kNotFound, "part {} of the upload is missing", parts.size());
      parts.push_back(next->second);
    }
    return {std::move(parts), MapFile(file_, size_)};
  }

 private:
  mutable std::mutex mutex_;
  FileDescriptor file_;
  std::uint64_t size_ = 0;
  std::map<std::uint32_t, Part> parts_;
};

PartStore::PartStore(std::filesystem::path folder, std::function<void(std::uint64_t)> check_room)
    : folder_(std::move(folder)), check_room_(std::move(check_room)) {}

std::shared_ptr<PartStore::Upload> PartStore::Touch(const std::string& upload) {
  CheckName("upload", upload);
  const std::scoped_lock lock(mutex_);
  Entry& entry = uploads_[upload];
  if (!entry.upload) entry.upload = std::make_shared<Upload>();
  entry.touched = Clock::now();
  return entry.upload;
}

void PartStore::Put(const std::string& upload, std::uint32_t number, const PartRows& rows) {
  if (number >= kMostParts) Reject("an upload can have {}", Counted(kMostParts, "part"));
  const std::filesystem::path folder =
      folder_.empty() ? std::filesystem::temp_directory_path() : folder_;
  const std::shared_ptr<Upload> all = Touch(upload);
  Part part;
  rows([&](const Columns& columns) {
    std::vector<std::string> names = CheckedNames(columns);
    if (!part.batches.empty() && names != part.names)
      Reject("all batches of a part have the same columns");
    part.names = std::move(names);
    part.rows += part.Has("source") ? columns.front().size() : 0;
    const Part::Extent extent = part.batches.emplace_back(all->Append(folder, Pack(columns)));
    check_room_(extent.offset + extent.size);
  });
  all->Add(number, part);
}

std::vector<std::uint32_t> PartStore::List(const std::string& upload) {
  return Touch(upload)->Numbers();
}

graph::AssembledGraph PartStore::Join(const std::string& upload, std::uint32_t count,
                                      const JoinOptions& options,
                                      const std::function<void()>& check) {
  const std::shared_ptr<Upload> all = Touch(upload);
  const auto [parts, file] = all->First(count);
  const Part model = ModelOf(parts);
  graph::RowsReader graph(ReadingOf(options, model), model.Has("type"));
  std::uint64_t rows = 0;
  for (const Part& part : parts) rows += part.rows;
  graph.Expect(rows);
  for (const Part& part : parts) {
    for (const auto [offset, size] : part.batches) {
      check();
      AddBatch(Unpack<Columns>(file.view().subspan(offset, size)), graph);
      file.Shed();
    }
  }
  return std::move(graph).Finish();
}

void PartStore::Drop(const std::string& upload) {
  std::unique_lock lock(mutex_);
  const auto gone = uploads_.extract(upload);
  lock.unlock();  // Freeing a large file takes a while.
}

void PartStore::Expire(Instant now) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(uploads_, [&](const auto& entry) {
    const auto& [upload, touched] = entry.second;
    return upload.use_count() == 1 && now - touched > GraphStore::kTemporaryLifetime;
  });
}

}  // namespace edgewise::coordinator
