#include "coordinator/store/database.h"

#include <sqlite3.h>

#include "common/errors.h"
#include "common/match.h"

namespace edgewise::coordinator {
namespace {

constexpr int kBusyPatienceMs = 2000;  // For somebody who looks in, or makes a backup.

Database::Value ValueAt(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(statement, column)};
  const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
}

}  // namespace

std::int64_t Database::Row::Number(std::size_t column) const {
  const auto* const number = std::get_if<std::int64_t>(&values.at(column));
  return number != nullptr ? *number : 0;
}

std::string Database::Row::Text(std::size_t column) const {
  const auto* const text = std::get_if<std::string>(&values.at(column));
  return text != nullptr ? *text : "";
}

Database::Database(const std::filesystem::path& path)
    : path_(path), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  // By its whole path, so that no name is taken for a URI.
  const int status = sqlite3_open(absolute(path).c_str(), &handle);
  handle_.reset(handle);
  Check(status);
  sqlite3_busy_timeout(handle, kBusyPatienceMs);
}

std::vector<Database::Row> Database::Run(const std::string& sql,
                                         const std::vector<Value>& parameters) {
  sqlite3_stmt* statement = nullptr;
  Check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int place = 0; const Value& parameter : parameters) {
    ++place;
    Check(Match(
        parameter, [&](std::monostate) { return sqlite3_bind_null(statement, place); },
        [&](std::int64_t number) { return sqlite3_bind_int64(statement, place, number); },
        [&](const std::string& text) {
          return sqlite3_bind_blob64(statement, place, text.data(), text.size(), nullptr);
        }));
  }
  std::vector<Row> rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column)
      row.values.push_back(ValueAt(statement, column));
  }
  Check(status);
  return rows;
}

void Database::Transact(const std::function<void()>& change) {
  Run("BEGIN IMMEDIATE");
  try {
    change();
    Run("COMMIT");
  } catch (const std::exception&) {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::Check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  const std::string message = sqlite3_errmsg(handle_.get());
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR)
    FailForDamage(message);
  Fail(status == SQLITE_FULL ? ErrorCode::kResourceExhausted : ErrorCode::kUnavailable,
       "cannot use {}: {}", path_.string(), message);
}

void Database::FailForDamage(const std::string& what) const {
  Fail(ErrorCode::kDataLoss,
       "{} is damaged: {}; put back a copy of the folder, or choose another --state-dir",
       path_.string(), what);
}

}  // namespace edgewise::coordinator
