#include "estimators/bayesian/region_map.hpp"

#include <unordered_map>

#include "estimators/bayesian/options.hpp"
#include "estimators/clusters.hpp"
#include "table/categories.hpp"
#include "table/csv_reader.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

using RegionIndex = std::unordered_map<std::string, uint32_t>;

RegionIndex index_of(std::span<const std::string> names) {
  RegionIndex index;
  for (const std::string& name : names) index.emplace(name, index.size());
  return index;
}

std::vector<std::string> names_in(const Column& regions) {
  std::set<std::string> distinct;
  for (std::size_t row = 0; row < regions.size(); ++row) {
    if (regions.is_missing(row))
      regions.fail_at(row, "the cell is empty. Name the region, or remove the row.");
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
  const RegionIndex index = index_of(map.names);
  const auto refuse_one_sided = [&](std::size_t row) {
    neighbours.fail_at(row, "the table is asymmetric: ", in_quotes(regions.cell_text(row)),
                       " lists ", in_quotes(neighbours.cell_text(row)),
                       ", which does not list it back. Give each border a row from each side.");
  };
  std::map<std::array<uint32_t, 2>, std::size_t> rows_by_pair;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (neighbours.is_missing(row)) continue;
    const uint32_t own = index.at(regions.cell_text(row));
    const auto other = index.find(neighbours.cell_text(row));
    if (other == index.end()) refuse_one_sided(row);
    if (other->second == own)
      neighbours.fail_at(row, in_quotes(other->first),
                         " is listed as its own neighbour. For an island, leave the cell empty.");
    rows_by_pair.try_emplace({own, other->second}, row);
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
  const RegionIndex index = index_of(names);
  std::vector<uint32_t> by_cluster;
  for (const uint32_t row : clusters.examples) {
    const std::string name = clusters.column->cell_text(row);
    const auto found = index.find(name);
    if (found == index.end())
      clusters.column->fail_at(
          row, "region ", in_quotes(name), " is unknown to the table of neighbours",
          names.empty() ? ""
                        : concat(", whose nearest name is ", in_quotes(nearest_name(name, names))),
          ". Correct it, or add the region there; an island has an empty neighbour.");
    by_cluster.push_back(found->second);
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
