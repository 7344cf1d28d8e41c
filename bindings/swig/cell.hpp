// What a Java or C# object points to. The rules of lifetime live here, once for both languages:
// closing frees the object when its last call returns, and only the collector frees the cell.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "plateau/plateau.hpp"

namespace plateau::glue {

/// Failures of the bindings' own, beside those of plateau_status.
inline constexpr int kClosed = -1;
inline constexpr int kInUse = -2;

struct Misuse {
  int status;
  const char* message;
};

class Cell {
 public:
  /// Many calls may read the object at once, but one that changes it must be alone.
  static constexpr uint64_t kReader = 1;
  static constexpr uint64_t kWriter = uint64_t{1} << 62U;

  explicit Cell(std::shared_ptr<void> object) : object_(std::move(object)) {}

  /// Never waits, so a progress callback that touches the call's own arguments cannot deadlock.
  void* enter(uint64_t user) {
    uint64_t users = users_.load(std::memory_order_relaxed);
    do {
      if ((users & kClosing) != 0) throw Misuse{kClosed, "The object has been closed."};
      if (users >= kWriter || (user == kWriter && users != 0)) {
        throw Misuse{
            kInUse,
            "A table or a set of options cannot be changed while another call is using it."};
      }
    } while (!users_.compare_exchange_weak(users, users + user));
    return object_.get();
  }

  void leave(uint64_t user) {
    if (users_.fetch_sub(user) == kClosing + user) object_.reset();
  }

  void close() {
    if (users_.fetch_or(kClosing) == 0) object_.reset();
  }

 private:
  static constexpr uint64_t kClosing = uint64_t{1} << 63U;

  std::atomic<uint64_t> users_ = 0;
  std::shared_ptr<void> object_;
};

/// Holds a cell's object for the length of one call.
template <class Object>
class Lease {
 public:
  Lease() = default;
  ~Lease() {
    if (cell_ != nullptr) cell_->leave(kUser);
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  std::remove_const_t<Object>* take(Cell* cell) {
    if (cell == nullptr) throw Misuse{kClosed, "The object has been collected."};
    void* object = cell->enter(kUser);
    cell_ = cell;
    return static_cast<std::remove_const_t<Object>*>(object);
  }

 private:
  static constexpr uint64_t kUser = std::is_const_v<Object> ? Cell::kReader : Cell::kWriter;

  Cell* cell_ = nullptr;
};

template <class Object>
Cell* adopt(Object* object) {
  return new Cell(std::shared_ptr<Object>(object));
}

/// Call only while handling an exception. Hands its status and message to `report`.
template <class Report>
void describe_failure(Report report) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    report(error.status(), error.what());
  } catch (const Misuse& misuse) {
    report(misuse.status, misuse.message);
  } catch (const std::bad_alloc&) {
    report(PLATEAU_ERROR_MEMORY, "Out of memory.");
  } catch (const std::exception& error) {
    report(PLATEAU_ERROR_INTERNAL, error.what());
  }
}

}  // namespace plateau::glue
