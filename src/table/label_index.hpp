// Numbers distinct texts in order of first appearance.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "support/buffer.hpp"

namespace plateau {

/// An open-addressing hash table. A node-based map is several times slower on a column of patient
/// identifiers, which most clinical files have. The texts must outlive it.
class LabelIndex {
 public:
  explicit LabelIndex(std::size_t expected = 0) {
    texts_.reserve(expected);
    rebuild(expected);
  }

  const std::vector<std::string_view>& texts() const { return texts_; }

  int32_t code_of(std::string_view text) {
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(text));
    std::size_t place = hash & (slots_.size() - 1);
    for (; slots_[place].code >= 0; place = (place + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[place];
      if (slot.hash == hash && texts_[static_cast<std::size_t>(slot.code)] == text)
        return slot.code;
    }
    const auto code = static_cast<int32_t>(texts_.size());
    texts_.push_back(text);
    slots_[place] = {hash, code};
    if (2 * texts_.size() > slots_.size()) rebuild(2 * texts_.size());
    return code;
  }

 private:
  struct Slot {
    uint32_t hash;
    int32_t code;
  };

  void rebuild(std::size_t room) {
    std::size_t size = 4;
    while (size < 2 * room) size *= 2;
    Buffer<Slot> slots(size, Slot{0, -1});
    for (const Slot& slot : slots_) {
      if (slot.code < 0) continue;
      std::size_t place = slot.hash & (size - 1);
      while (slots[place].code >= 0) place = (place + 1) & (size - 1);
      slots[place] = slot;
    }
    slots_ = std::move(slots);
  }

  Buffer<Slot> slots_;
  std::vector<std::string_view> texts_;
};

}  // namespace plateau
