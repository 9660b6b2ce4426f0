#include "formats/log/pihole_database.h"

#include <sqlite3.h>

#include <filesystem>

#include "formats/log/parsers/pihole_row.h"

namespace dnscachesim::formats {
namespace {

constexpr std::string_view kMagic("SQLite format 3\0", 16);
constexpr int kBusyTimeoutMs = 30'000;
// A batch at a time, since Pi-hole 5 cannot write while a statement runs. From its schema 10 on
// this is a view, which looks up the names.
constexpr const char* kNextRows = "SELECT id, * FROM queries WHERE id > ? ORDER BY id LIMIT 512";

// A write-ahead log is there for as long as anyone has the database open. If it is not, a reader
// would make one, which takes the right to write to the folder.
std::string uri_of(const std::string& path, bool has_write_ahead_log) {
  std::error_code ignored;
  const std::string whole = std::filesystem::canonical(path, ignored);
  std::string uri = "file:";
  for (const char c : whole)
    uri += c == '%' ? "%25" : c == '?' ? "%3F" : c == '#' ? "%23" : std::string{c};
  const bool is_closed = has_write_ahead_log && !std::filesystem::exists(whole + "-wal", ignored);
  return is_closed ? uri + "?immutable=1" : uri;
}

class PiholeDatabase final : public Reader {
 public:
  PiholeDatabase(const std::string& path, bool has_write_ahead_log, const ReadOptions& options,
                 ReadLog& log)
      : output_(path, options, log) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) refuse(SQLITE_NOTADB);
    sqlite3* database = nullptr;
    const int opened =
        sqlite3_open_v2(uri_of(path, has_write_ahead_log).c_str(), &database,
                        SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(database);
    if (opened != SQLITE_OK) refuse(opened);
    sqlite3_busy_timeout(database, kBusyTimeoutMs);
    sqlite3_stmt* statement = nullptr;
    const int prepared = sqlite3_prepare_v2(database, kNextRows, -1, &statement, nullptr);
    statement_.reset(statement);
    if (prepared != SQLITE_OK) refuse(prepared);
    for (int i = 0; i < sqlite3_column_count(statement); ++i)
      cells_.emplace_back(sqlite3_column_name(statement, i));
    rows_ = log::PiholeRows::under(cells_);
    if (!rows_) refuse(SQLITE_ERROR);
  }

  bool read(Batch& batch) override try {
    return output_.deliver(batch, [this] { return read_rows(); });
  } catch (const log::Ambiguous& ambiguity) {
    throw std::runtime_error(output_.located(ambiguity.what()));
  }

  std::string format() const override { return "Pi-hole database"; }

 private:
  [[noreturn]] void refuse(int status) const {
    std::string cause = sqlite3_errstr(status);
    if (status == SQLITE_ERROR) {
      cause =
          "it is an SQLite database without Pi-hole's table of queries; give pihole-FTL.db, or "
          "export the queries as CSV";
    } else if (status == SQLITE_NOTADB) {
      cause = "a database cannot be read compressed or from a pipe; give the file itself";
    } else {
      cause += "; read it as Pi-hole's user, or copy it with `sqlite3 FILE '.backup COPY'`";
    }
    throw std::runtime_error(output_.input_name() + ": " + cause);
  }

  bool read_rows() {
    sqlite3_stmt* statement = statement_.get();
    const int64_t id_before = last_id_;
    sqlite3_bind_int64(statement, 1, last_id_);
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      last_id_ = sqlite3_column_int64(statement, 0);
      for (int i = 1; i < std::ssize(cells_); ++i) {
        const unsigned char* text = sqlite3_column_text(statement, i);
        cells_[i] = as_text({text, static_cast<size_t>(sqlite3_column_bytes(statement, i))});
      }
      output_.begin_line(static_cast<uint64_t>(last_id_));
      rows_->read(cells_, output_);
    }
    sqlite3_reset(statement);
    if (status == SQLITE_DONE) return last_id_ > id_before;
    output_.log().damage.push_back(output_.input_name() + ": " + sqlite3_errstr(status));
    return false;
  }

  log::Output output_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
  std::optional<log::PiholeRows> rows_;
  std::vector<std::string_view> cells_;
  int64_t last_id_ = INT64_MIN;
};

}  // namespace

std::unique_ptr<Reader> open_pihole_database(ByteStream& stream, const ReadOptions& options,
                                             ReadLog& log) {
  constexpr size_t kWriteVersionAt = 18;  // 2 for a write-ahead log
  if (!stream.ensure(kWriteVersionAt + 1) || !as_text(stream.available()).starts_with(kMagic))
    return nullptr;
  return std::make_unique<PiholeDatabase>(stream.name(), stream.available()[kWriteVersionAt] == 2,
                                          options, log);
}

}  // namespace dnscachesim::formats
