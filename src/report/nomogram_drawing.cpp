#include <tuple>

#include "report/nomogram.hpp"
#include "report/svg.hpp"
#include "table/markup.hpp"

namespace plateau {
namespace {

constexpr double kNomogramWidth = 950;
constexpr double kNameRoom = kNomogramLeft - 52;
constexpr double kLabelHeight = 16;

struct Mark {
  std::string label;
  double x;
};

struct Ruler {
  std::string part;
  std::string name;
  std::string kind;
  std::vector<Mark> marks = {};
};

std::vector<Ruler> rulers_of(const Table& table) {
  const auto text = [&](std::string_view name, std::size_t row) {
    return table.at(name, "the plot").cell_text(row);
  };
  std::vector<Ruler> rulers;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const Ruler next{text("part", row), text("axis", row), text("kind", row)};
    if (rulers.empty() || std::tie(next.part, next.name, next.kind) !=
                              std::tie(rulers.back().part, rulers.back().name, rulers.back().kind))
      rulers.push_back(next);
    rulers.back().marks.push_back({text("label", row), table.at("x", "the plot").numbers[row]});
  }
  return rulers;
}

/// Over as many as three lines. Returns the last one's baseline.
double draw_name(Svg& svg, std::string_view name, double y, bool bold) {
  const Lettering lettering{.room = kNameRoom, .bold = bold};
  for (int line = 1; line < 3 && text_width(name, lettering) > kNameRoom;
       ++line, y += kLabelHeight) {
    std::size_t cut = name.find(' ');
    if (cut == std::string_view::npos) break;
    for (std::size_t next = cut;
         next != std::string_view::npos && text_width(name.substr(0, next), lettering) <= kNameRoom;
         next = name.find(' ', next + 1))
      cut = next;
    svg.text({12, y}, name.substr(0, cut), lettering);
    name.remove_prefix(cut + 1);
  }
  svg.text({12, y}, name, lettering);
  return y;
}

void draw_mark(Svg& svg, const Ruler& ruler, const Mark& mark, double from, double to) {
  svg.line({mark.x, from}, {mark.x, to}, {},
           concat(" data-part=\"", ruler.part, "\" data-axis=\"", escape_markup(ruler.name),
                  "\" data-label=\"", escape_markup(mark.label), "\""));
}

/// Levels whose labels would touch get a line each, in order of points.
double draw_levels_apart(Svg& svg, Ruler ruler, double y) {
  std::ranges::stable_sort(ruler.marks, {}, &Mark::x);
  for (const Mark& mark : ruler.marks) {
    const double room_left = mark.x - kNomogramLeft - 8;
    const double room_right = kNomogramWidth - mark.x - 16;
    const bool to_right = room_right >= std::min(room_left, text_width(mark.label));
    draw_mark(svg, ruler, mark, y - 5, y + 5);
    svg.dot({mark.x, y}, "#333", 2.5);
    svg.text({mark.x + (to_right ? 8 : -8), y + 4}, mark.label,
             {to_right ? Anchor::start : Anchor::end, to_right ? room_right : room_left});
    y += kLabelHeight;
  }
  return y - kLabelHeight;
}

/// Returns the lowest baseline used.
double draw_ruler(Svg& svg, const Ruler& ruler, double y) {
  const Lettering lettering{.anchor = Anchor::middle, .size = 11};
  // Both ends get their room first, and then short labels, which are the round ones.
  std::vector<Mark> marks = ruler.marks;
  if (ruler.kind == "number" || ruler.kind == "outcome") {
    std::rotate(marks.begin(), marks.end() - 1, marks.end());
    std::ranges::stable_sort(
        std::span(marks).subspan(std::min<std::size_t>(2, marks.size())), {},
        [&](const Mark& mark) { return ruler.kind == "outcome" ? mark.label.size() : 0; });
  }
  LabelRow below;
  LabelRow above;
  std::vector<double> baselines;
  for (const Mark& mark : marks) {
    const double width = text_width(mark.label, lettering);
    const bool is_inside =
        mark.x - width / 2 > kNomogramLeft - 36 && mark.x + width / 2 < kNomogramWidth - 4;
    double baseline = kMissing;
    if (is_inside && below.claim(mark.x, width)) baseline = y + 17;
    if (is_inside && std::isnan(baseline) && ruler.kind == "levels" && above.claim(mark.x, width))
      baseline = y - 8;
    if (std::isnan(baseline) && ruler.kind == "levels") return draw_levels_apart(svg, ruler, y);
    baselines.push_back(baseline);
  }
  const auto [first, last] = std::ranges::minmax(marks, {}, &Mark::x);
  svg.line({first.x, y}, {last.x, y});
  for (std::size_t k = 0; k < marks.size(); ++k) {
    if (std::isnan(baselines[k])) continue;
    draw_mark(svg, ruler, marks[k], y, baselines[k] > y ? y + 5 : y - 5);
    svg.text({marks[k].x, baselines[k]}, marks[k].label, lettering);
  }
  return y + 17;
}

}  // namespace

std::string draw_nomogram(const Table& table, Analysis& analysis) {
  Svg svg;
  double y = 30;
  std::string part;
  for (const Ruler& ruler : rulers_of(table)) {
    if (ruler.part != part) {
      part = ruler.part;
      svg.line({12, y + 6}, {kNomogramWidth - 12, y + 6}, {"#ccc"});
      const char* timing =
          analysis.model().has_cure() ? "Timing among the uncured" : "Timing of the event";
      svg.text({12, y += 26}, part == "incidence" ? "Cure" : timing, {.size = 13, .bold = true});
    }
    y += 32;
    y = std::max(
        draw_name(svg, ruler.name, y + 4, ruler.kind != "number" && ruler.kind != "levels"),
        draw_ruler(svg, ruler, y));
  }
  return svg.finish(kNomogramWidth, y + 14,
                    "Nomogram: in each part, add up the points, then read down from the total");
}

}  // namespace plateau
