// A job's files are runs/SHAPE/KEY-STEP.*. The shape costs nothing to know, so a graph is hashed
// only if there may be something to find, or there is something to write.
#include "coordinator/store/checkpoint_shelf.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "common/machine.h"
#include "coordinator/store/stored_files.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

class CheckpointShelf final : public Archive {
 public:
  explicit CheckpointShelf(ShelfOptions options)
      : runs_(absolute(options.folder) / "runs"), options_(std::move(options)) {
    try {
      Expire();
    } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): another run was at it
    }
  }

  void Inherit(JobWork& fresh) override {
    const auto has_folder = [&](const std::string& kind) {
      std::error_code none;
      return exists(FolderOf(fresh, kind), none);
    };
    if (fresh.results.empty() || std::ranges::none_of(options_.device_kinds, has_folder)) return;
    fresh.key = fresh.bound.WorkKey();
    FilesOf(fresh).ReadInto(fresh, /*is_done=*/false);
  }

  void AddJob(const JobRecord& job) override {
    const std::scoped_lock lock(mutex_);
    Entry& entry = jobs_[job.id] = {.steps = job.work->results.size()};
    if (!job.work->key.empty()) entry.files = FilesOf(*job.work);
  }

  void WriteStep(JobId job, const JobWork& work, std::uint32_t step) override {
    std::unique_lock lock(mutex_);
    if (!jobs_.contains(job)) return;
    const std::optional<JobFiles> known = jobs_.at(job).files;
    lock.unlock();

    const JobFiles files = known ? *known : FilesOf(work);
    MakePrivateFolder(files.prefix.parent_path());
    files.Write(work, step);

    lock.lock();
    if (const auto found = jobs_.find(job); found != jobs_.end()) {
      found->second.files = files;
    } else {  // It was done meanwhile.
      Clear({files, work.results.size()});
    }
  }

  void EndJob(const JobRecord& job) override {
    const std::scoped_lock lock(mutex_);
    if (!job.is_done()) return;
    jobs_.at(job.id).is_done = true;
    if (!options_.keeps_until_forgotten) Clear(jobs_.extract(job.id).mapped());
  }

  void RemoveJobs(std::span<const JobId> jobs) override {
    const std::scoped_lock lock(mutex_);
    for (const JobId job : jobs) {
      if (const auto entry = jobs_.extract(job); entry && entry.mapped().is_done)
        Clear(entry.mapped());
    }
  }

 private:
  static constexpr auto kLifetime = std::chrono::days(7);

  struct Entry {
    std::optional<JobFiles> files;  // If it may have any.
    std::size_t steps = 0;
    bool is_done = false;
  };

  fs::path FolderOf(const JobWork& work, const std::string& device_kind) const {
    const BoundStep& first = work.bound.steps.front();
    return runs_ / fmt::format("{}-{}-{}-{}", first.algorithm->name, first.graph->info.vertices,
                               first.graph->info.edges, device_kind);
  }

  JobFiles FilesOf(const JobWork& work) const {
    const std::string key = work.key.empty() ? work.bound.WorkKey() : work.key;
    std::error_code none;
    for (const std::string& kind : options_.device_kinds) {
      JobFiles files{FolderOf(work, kind) / key};
      for (std::size_t step = 0; step < work.results.size(); ++step) {
        if (exists(files.Checkpoint(step), none) || exists(files.Tables(step), none)) return files;
      }
    }
    return {FolderOf(work, options_.device_kinds.front()) / key};
  }

  static void Clear(const Entry& entry) {
    if (!entry.files) return;
    std::error_code ignored;
    for (std::size_t step = 0; step < entry.steps; ++step) {
      fs::remove(entry.files->Checkpoint(step), ignored);
      fs::remove(entry.files->Tables(step), ignored);
    }
    fs::remove(entry.files->prefix.parent_path(), ignored);  // If it is empty.
  }

  // The user chose the folder above, so nothing goes that is not known to be ours.
  void Expire() const {
    constexpr std::size_t kKeyLength = 64;
    std::error_code none;
    for (const fs::directory_entry& shape : fs::directory_iterator(runs_, none)) {
      for (const fs::directory_entry& file : fs::directory_iterator(shape, none)) {
        const std::string name = file.path().filename();
        if (name.find_first_not_of("0123456789abcdef") != kKeyLength ||
            fs::file_time_type::clock::now() - file.last_write_time() < kLifetime)
          continue;
        fs::remove(file);
        fs::remove(shape, none);  // If it is empty.
      }
    }
  }

  const fs::path runs_;
  const ShelfOptions options_;
  std::mutex mutex_;
  std::map<JobId, Entry> jobs_;  // Those whose files are still wanted.
};

}  // namespace

std::shared_ptr<Archive> OpenCheckpointShelf(ShelfOptions options) {
  return std::make_shared<CheckpointShelf>(std::move(options));
}

}  // namespace edgewise::coordinator
