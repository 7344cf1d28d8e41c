// libFuzzer's way in. The environment variable PLATEAU_FUZZ names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const char* const name = std::getenv("PLATEAU_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  const auto* target =
      std::ranges::find(fuzzing::kTargets, name == nullptr ? "" : name, &fuzzing::Target::name);
  if (target == fuzzing::kTargets.end()) std::abort();
  target->run({bytes, size});
  return 0;
}
