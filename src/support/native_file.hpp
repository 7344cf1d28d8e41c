// The file calls that differ between POSIX and Windows. On failure each sets errno.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>

namespace plateau {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// A binary stream that child processes do not inherit.
using File = std::unique_ptr<std::FILE, CloseFile>;

File open_file(const std::filesystem::path& path);

/// Fails with EEXIST on a file that is already there, so it is never someone else's.
File create_file(const std::filesystem::path& path);

bool seek(const File& file, std::size_t offset);
bool flush_to_disk(const File& file);

}  // namespace plateau
