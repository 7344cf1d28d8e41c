#include "estimators/bayesian/region_map.hpp"

#include <unordered_map>

#include "estimators/bayesian/options.hpp"
#include "estimators/clusters.hpp"
#include "table/categories.hpp"
#include "table/csv_reader.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

/// A column of numerals is read as numbers, and one with a word among them as text. So 07 is also
/// known as 7.
class RegionIndex {
 public:
  explicit RegionIndex(std::span<const std::string> names) {
    for (uint32_t r = 0; r < names.size(); ++r) positions_.emplace(names[r], r);
    for (uint32_t r = 0; r < names.size(); ++r) positions_.try_emplace(as_numeral(names[r]), r);
  }

  std::optional<uint32_t> find(const Column& column, std::size_t row) const {
    if (!column.is_text() && (column.numbers[row] != std::round(column.numbers[row]) ||
                              std::abs(column.numbers[row]) > 0x1p53))
      column.fail_at(row,
                     "a code with a decimal point, or so many digits, is read as a number, and "
                     "could be confused with another. Start the codes with a letter.");
    const std::string name = column.cell_text(row);
    auto found = positions_.find(name);
    if (found == positions_.end()) found = positions_.find(as_numeral(name));
    return found == positions_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  static std::string as_numeral(const std::string& name) {
    return name.size() < 16 && std::ranges::all_of(name, is_digit)
               ? format_number(parse_number(name).value_or(0))
               : name;
  }

  std::unordered_map<std::string, uint32_t> positions_;
};

std::vector<std::string> names_in(const Column& regions) {
  std::set<std::string> distinct;
  for (std::size_t row = 0; row < regions.size(); ++row) {
    if (regions.is_missing(row))
      regions.fail_at(
          row, "the cell is empty, or is NA. Give the region another name, or remove the row.");
    distinct.insert(regions.cell_text(row));
    if (distinct.size() > kMaxRegions)
      fail(Fault::limit, "It has more than the limit of ", kMaxRegions, " regions. Merge some.");
  }
  std::vector<std::string> names(distinct.begin(), distinct.end());
  sort_labels(names);
  return names;
}

RegionMap map_of(const Table& table) {
  const Column& regions = table.at("region", "option neighbours");
  const Column* spelt_otherwise = table.find("neighbor");
  const Column& neighbours =
      spelt_otherwise != nullptr ? *spelt_otherwise : table.at("neighbour", "option neighbours");
  if (table.row_count() > 2 * kMaxBorders)
    fail(Fault::limit, "It has more than the limit of ", kMaxBorders,
         " borders. List only regions that touch.");
  RegionMap map{names_in(regions), {}};
  const RegionIndex index(map.names);
  const auto refuse_one_sided = [&](std::size_t row) {
    neighbours.fail_at(row, "the table is asymmetric: ", in_quotes(regions.cell_text(row)),
                       " lists ", in_quotes(neighbours.cell_text(row)),
                       ", which does not list it back. Give each border a row from each side.");
  };
  std::map<std::array<uint32_t, 2>, std::size_t> rows_by_pair;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const uint32_t own = index.find(regions, row).value_or(0);
    if (neighbours.is_missing(row)) continue;
    const std::optional<uint32_t> other = index.find(neighbours, row);
    if (other == own)
      neighbours.fail_at(row, in_quotes(map.names[own]),
                         " is listed as its own neighbour. For an island, leave the cell empty.");
    if (other) {
      rows_by_pair.try_emplace({own, *other}, row);
    } else {
      refuse_one_sided(row);
    }
  }
  for (const auto& [pair, row] : rows_by_pair) {
    if (!rows_by_pair.contains({pair[1], pair[0]})) refuse_one_sided(row);
    if (pair[0] < pair[1]) map.borders.push_back(pair);
  }
  return map;
}

}  // namespace

RegionMap RegionMap::read(OptionReader& options) {
  const std::string path(options.text(kNeighbours));
  try {
    const std::shared_ptr<const Table> given = options.table(kNeighbours);
    return map_of(given ? *given : read_csv(path, {}));
  } catch (const Error& error) {
    fail(error.fault(), "The table of neighbours cannot be used. ", error.what());
  }
}

std::vector<uint32_t> RegionMap::regions_of(const Sample& sample,
                                            std::span<const uint32_t> rows) const {
  const Clusters clusters = Clusters::of(sample, rows);
  const RegionIndex index(names);
  std::vector<uint32_t> by_cluster;
  for (const uint32_t row : clusters.examples) {
    const std::string name = clusters.column->cell_text(row);
    const std::optional<uint32_t> found = index.find(*clusters.column, row);
    if (!found)
      clusters.column->fail_at(
          row, "region ", in_quotes(name), " is unknown to the table of neighbours",
          names.empty() ? ""
                        : concat(", whose nearest name is ", in_quotes(nearest_name(name, names))),
          ". Correct it, or add the region there; an island has an empty neighbour.");
    by_cluster.push_back(*found);
  }
  std::vector<uint32_t> regions(rows.size());
  std::ranges::transform(clusters.of_row, regions.begin(),
                         [&](uint32_t cluster) { return by_cluster[cluster]; });
  return regions;
}

Table RegionMap::as_table() const {
  RowWriter table({words("region"), words("neighbour")});
  std::vector<bool> is_island(names.size(), true);
  for (const auto& [one, other] : borders) {
    table.add({names[one], names[other]});
    table.add({names[other], names[one]});
    is_island[one] = is_island[other] = false;
  }
  for (std::size_t r = 0; r < names.size(); ++r) {
    if (is_island[r]) table.add({names[r], ""});
  }
  return table.finish();
}

}  // namespace plateau
