#include "support/files.hpp"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "support/error.hpp"
#include "support/native_file.hpp"

namespace plateau {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to(std::string_view verb, const std::string& path, int cause = errno) {
  fail(Fault::file, "Cannot ", verb, " \"", path, "\": ", std::generic_category().message(cause),
       ".");
}

constexpr std::size_t kPieceBytes = std::size_t{8} << 20U;

fs::path path_of(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

File open_to_read(const std::string& path) {
  File file = open_file(path_of(path));
  if (!file) fail_to("read", path);
  return file;
}

/// A new file beside `target` that is removed again unless it is renamed.
class Draft {
 public:
  Draft(const fs::path& target, const std::string& name) {
    auto number = std::chrono::steady_clock::now().time_since_epoch().count();
    while (true) {
      path_ = target.parent_path() / (".plateau-" + std::to_string(number++));
      file_ = create_file(path_);
      if (file_) return;
      if (errno != EEXIST) fail_to("write", name);
    }
  }
  ~Draft() {
    file_.reset();
    std::error_code ignored;
    if (!renamed_) fs::remove(path_, ignored);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const fs::path& path() const { return path_; }

  std::error_code write_and_rename(std::string_view contents, const fs::path& target) {
    if (std::fwrite(contents.data(), 1, contents.size(), file_.get()) != contents.size() ||
        !flush_to_disk(file_)) {
      return {errno, std::generic_category()};
    }
    file_.reset();  // Windows renames no open file
    std::error_code error;
    fs::rename(path_, target, error);
    renamed_ = !error;
    return error;
  }

 private:
  fs::path path_;
  File file_;
  bool renamed_ = false;
};

}  // namespace

Buffer<char> read_file(const std::string& path, Job& job, std::size_t most_bytes) {
  const auto check_size = [&](std::size_t size) {
    if (size > most_bytes) {
      fail(Fault::limit, "\"", path, "\" is longer than the limit of ", most_bytes, " bytes.");
    }
  };
  std::error_code is_pipe_or_absent;
  const std::size_t size = fs::file_size(path_of(path), is_pipe_or_absent);
  if (!is_pipe_or_absent) {
    check_size(size);
    Buffer<char> contents(size);
    job.for_ranges(size, kPieceBytes, [&](Range piece) {
      const File file = open_to_read(path);
      errno = EIO;  // what a file that shrinks meanwhile reports
      if (!seek(file, piece.begin) ||
          std::fread(&contents[piece.begin], 1, piece.size(), file.get()) != piece.size()) {
        fail_to("read", path);
      }
    });
    return contents;
  }
  const File file = open_to_read(path);
  Buffer<char> contents;
  for (bool more = true; more;) {
    const std::size_t used = contents.size();
    contents.resize(used + kPieceBytes);
    contents.resize(used + std::fread(&contents[used], 1, kPieceBytes, file.get()));
    if (std::ferror(file.get()) != 0) fail_to("read", path);
    check_size(contents.size());
    more = std::feof(file.get()) == 0;
  }
  return contents;
}

void replace_file(const std::string& path, std::string_view contents) {
  std::error_code error;
  const fs::file_status old = fs::status(path_of(path), error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    fail(Fault::file, "Cannot write \"", path, "\": it is not an ordinary file.");
  }
  // Replace the file behind a link, not the link.
  const fs::path target = fs::exists(old) ? fs::canonical(path_of(path), error) : path_of(path);
  Draft draft(target, path);
  if (fs::exists(old)) fs::permissions(draft.path(), old.permissions(), error);
  error = draft.write_and_rename(contents, target);
  if (error) fail_to("write", path, error.default_error_condition().value());
}

}  // namespace plateau
