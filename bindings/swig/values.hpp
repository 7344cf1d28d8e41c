// How values are packed to cross into Java or C# in one copy.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plateau/plateau.hpp"

namespace plateau::glue {

/// The length of a Java or C# array.
inline int32_t array_length(std::size_t size) {
  if (size <= std::numeric_limits<int32_t>::max()) return static_cast<int32_t>(size);
  throw Error(PLATEAU_ERROR_LIMIT,
              "The result is too long for an array or a string. Ask for fewer rows at once.");
}

/// A list of texts travels as UTF-8, with a NUL after each.
inline std::string pack(const std::vector<std::string>& texts) {
  std::string packed;
  for (const std::string& text : texts) packed.append(text).push_back('\0');
  return packed;
}

inline std::vector<std::string> unpack(std::string_view packed) {
  std::vector<std::string> texts;
  for (std::size_t end = 0; (end = packed.find('\0')) != std::string_view::npos;
       packed.remove_prefix(end + 1)) {
    texts.emplace_back(packed.substr(0, end));
  }
  return texts;
}

/// Room for a few values on the stack, or for many on the heap.
template <class Value>
class Scratch {
 public:
  std::span<Value> make_room(std::size_t size) {
    if (size <= few_.size()) return {few_.data(), size};
    many_.resize(size);
    return many_;
  }

 private:
  std::array<Value, 64> few_;
  std::vector<Value> many_;
};

/// `results` gets the estimates, then the statuses and, if it has room, the lower and upper limits.
inline void score_packed(const Scorer& scorer, std::span<const double> inputs,
                         std::span<double> results) {
  const std::size_t count = scorer.output_count();
  const bool intervals = results.size() == 4 * count;
  Scratch<int32_t> scratch;
  const std::span<int32_t> statuses = scratch.make_room(count);
  detail::check(plateau_scorer_score(scorer.handle(), inputs.data(), std::ssize(inputs),
                                     results.data(), intervals ? &results[2 * count] : nullptr,
                                     intervals ? &results[3 * count] : nullptr, statuses.data(),
                                     std::ssize(results) / 2));
  std::ranges::copy(statuses, &results[count]);
}

}  // namespace plateau::glue
