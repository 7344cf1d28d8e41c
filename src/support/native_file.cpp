#include "support/native_file.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#else
#include <unistd.h>
#endif

namespace plateau {

#ifdef _WIN32

File open_file(const std::filesystem::path& path) { return File(_wfopen(path.c_str(), L"rbN")); }

File create_file(const std::filesystem::path& path) {
  const int descriptor =
      _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
             _S_IREAD | _S_IWRITE);
  return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "wb"));
}

bool seek(const File& file, std::size_t offset) {
  return _fseeki64(file.get(), static_cast<long long>(offset), SEEK_SET) == 0;
}

bool flush_to_disk(const File& file) {
  return std::fflush(file.get()) == 0 && _commit(_fileno(file.get())) == 0;
}

#else

File open_file(const std::filesystem::path& path) { return File(std::fopen(path.c_str(), "rbe")); }

File create_file(const std::filesystem::path& path) {
  return File(std::fopen(path.c_str(), "wbxe"));
}

bool seek(const File& file, std::size_t offset) {
  return fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) == 0;
}

bool flush_to_disk(const File& file) {
  return std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0;
}

#endif

}  // namespace plateau
