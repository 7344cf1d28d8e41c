// Runs each fuzz target on its seeds, among which is every input that ever broke it.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/targets.hpp"

TEST_CASE("no seed of a fuzz target breaks a promise") {
  const std::filesystem::path seeds =
      std::filesystem::path(PLATEAU_SOURCE_DIR) / "tests/fuzz/seeds";
  for (const fuzzing::Target& target : fuzzing::kTargets) {
    for (const auto& entry : std::filesystem::directory_iterator(seeds / target.name)) {
      INFO(entry.path().string());
      std::ostringstream bytes;
      bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      CHECK_NOTHROW(target.run(bytes.str()));
    }
  }
}
