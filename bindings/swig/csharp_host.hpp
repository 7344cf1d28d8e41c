// Values and failures, to and from .NET.
#pragma once

#include <cstring>

#include "cell.hpp"
#include "values.hpp"

namespace plateau::glue {

/// Memory that its owner holds still for the length of a call. Marshalling.cs mirrors it.
struct Slice {
  void* data;
  int32_t length;

  template <class Value>
  std::span<Value> as() const {
    return {static_cast<Value*>(data), static_cast<std::size_t>(length)};
  }
};

/// A result, which .NET copies and then hands back to be freed.
struct Parcel {
  Slice contents;
  std::shared_ptr<void> owner;
};

/// .NET collects this after each call. A registered callback would be shared, wrongly, by two
/// copies of the assembly in one process.
struct Failure {
  int status;
  std::array<char, 2048> message;
};

inline Failure& this_threads_failure() {
  thread_local Failure failure{};
  return failure;
}

class Host {
 public:
  using Listener = int32_t (*)(const char* stage, double fraction);

  static Cell* cell(void* address) { return static_cast<Cell*>(address); }
  static void* give(Cell* cell) { return cell; }

  static std::string text(Slice bytes) {
    return {bytes.as<char>().begin(), bytes.as<char>().end()};
  }
  static std::vector<double> numbers(Slice array) {
    return {array.as<double>().begin(), array.as<double>().end()};
  }

  static std::span<double> to_fill(Slice array, Scratch<double>&) { return array.as<double>(); }
  static void filled(Slice, std::span<const double>) {}
  static std::span<const double> to_read(Slice array, Scratch<double>&) {
    return array.as<double>();
  }

  template <class Container>
  static void* give(Container values) {
    const auto owner = std::make_shared<Container>(std::move(values));
    return new Parcel{{owner->data(), array_length(owner->size())}, owner};
  }

  static Options::Progress progress(Listener listener) {
    return
        [listener](const char* stage, double fraction) { return listener(stage, fraction) != 0; };
  }

  /// Call only while handling an exception.
  static void raise() noexcept {
    describe_failure([](int status, const char* message) {
      Failure& failure = this_threads_failure();
      failure.status = status;
      std::strncpy(failure.message.data(), message, failure.message.size() - 1);
    });
  }
};

}  // namespace plateau::glue
