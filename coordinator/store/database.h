// An SQLite database, with errors as exceptions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;  // NOLINT(readability-identifier-naming): SQLite's

namespace edgewise::coordinator {

// For one thread at a time.
class Database {
 public:
  // Text is stored as a blob.
  using Value = std::variant<std::monostate, std::int64_t, std::string>;

  struct Row {
    std::int64_t Number(std::size_t column) const;
    // Empty for NULL.
    std::string Text(std::size_t column) const;

    std::vector<Value> values;
  };

  explicit Database(const std::filesystem::path& path);

  // One statement.
  std::vector<Row> Run(const std::string& sql, const std::vector<Value>& parameters = {});
  // All that `change` runs, or nothing of it.
  void Transact(const std::function<void()>& change);

  [[noreturn]] void FailForDamage(const std::string& what) const;

 private:
  void Check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace edgewise::coordinator
