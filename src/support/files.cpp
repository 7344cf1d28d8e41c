#include "support/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "support/error.hpp"

namespace plateau {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail_to(std::string_view verb, const std::string& path, int cause = errno) {
  fail(Fault::file, "Cannot ", verb, " \"", path, "\": ", std::generic_category().message(cause),
       ".");
}

constexpr std::size_t kPieceBytes = std::size_t{8} << 20U;

File open_to_read(const std::string& path) {
  File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail_to("read", path);
  return file;
}

/// A new file beside `target` that is removed again unless it is renamed.
class Draft {
 public:
  explicit Draft(const fs::path& target) {
    auto number = std::chrono::steady_clock::now().time_since_epoch().count();
    while (true) {
      path_ = target.parent_path() / (".plateau-" + std::to_string(number++));
      file_.reset(std::fopen(path_.c_str(), "wbxe"));  // x: never someone else's file
      if (file_) return;
      if (errno != EEXIST) fail_to("write", target.string());
    }
  }
  ~Draft() {
    std::error_code ignored;
    if (!renamed_) fs::remove(path_, ignored);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const fs::path& path() const { return path_; }

  bool write_and_rename(std::string_view contents, const fs::path& target) {
    renamed_ = std::fwrite(contents.data(), 1, contents.size(), file_.get()) == contents.size() &&
               std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0 &&
               std::rename(path_.c_str(), target.c_str()) == 0;
    return renamed_;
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
  const std::size_t size = fs::file_size(path, is_pipe_or_absent);
  if (!is_pipe_or_absent) {
    check_size(size);
    Buffer<char> contents(size);
    job.for_ranges(size, kPieceBytes, [&](Range piece) {
      const File file = open_to_read(path);
      errno = EIO;  // what a file that shrinks meanwhile reports
      if (fseeko(file.get(), static_cast<off_t>(piece.begin), SEEK_SET) != 0 ||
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
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    fail(Fault::file, "Cannot write \"", path, "\": it is not an ordinary file.");
  }
  // Replace the file behind a link, not the link.
  const fs::path target = fs::exists(old) ? fs::canonical(path, error) : fs::path(path);
  Draft draft(target);
  if (fs::exists(old)) fs::permissions(draft.path(), old.permissions(), error);
  if (!draft.write_and_rename(contents, target)) fail_to("write", path);
}

}  // namespace plateau
