// What the fuzz targets share: owned handles, small data, and a tour of a model.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "plateau/plateau.h"

namespace fuzzing {

struct Release {
  void operator()(plateau_table* handle) const { plateau_table_free(handle); }
  void operator()(plateau_options* handle) const { plateau_options_free(handle); }
  void operator()(plateau_model* handle) const { plateau_model_free(handle); }
  void operator()(plateau_scorer* handle) const { plateau_scorer_free(handle); }
  void operator()(plateau_text* handle) const { plateau_text_free(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Release>;

/// Returns whether the call worked. Throws on an internal error, or on a failure with no message.
bool worked(plateau_status status);

/// Calls a function whose last argument receives a handle. Null if it fails.
template <class Handle, class Function, class... Arguments>
Owned<Handle> make(Function function, Arguments... arguments) {
  Handle* handle = nullptr;
  worked(function(arguments..., &handle));
  return Owned<Handle>(handle);
}

/// From lines of name=value; those refused are left out. A call with these runs on one thread, and
/// is cancelled after a few reports of progress.
Owned<plateau_options> options_from(std::string_view lines);

/// Sixty rows, with a column for every role.
const plateau_table* small_trial();

/// Summarises, saves, loads and predicts. `data` may be anything.
void tour(const plateau_model* model, const plateau_table* data);

inline std::string_view view_of(const Owned<plateau_text>& text) {
  return {plateau_text_data(text.get()), static_cast<std::size_t>(plateau_text_size(text.get()))};
}

/// Removes and returns all up to the first `mark`.
std::string take_until(std::string_view& text, std::string_view mark);

}  // namespace fuzzing
