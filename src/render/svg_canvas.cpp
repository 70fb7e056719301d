#include "svg_canvas.h"

#include <fmt/format.h>

#include <array>

#include "benched/render/escaping.h"
#include "benched/render/svg.h"

namespace benched {
namespace {

constexpr std::array colours{"#2563c9", "#d9600f", "#14875a", "#b03a9c",
                             "#8a6d00", "#0f8ca3", "#cf3040", "#6650d8"};
constexpr std::array dashes{"none", "7 3", "2 3", "9 3 2 3", "12 4"};
constexpr std::size_t most_dots = 12;

const char* colour_of(std::size_t pen) { return colours.at(pen % colours.size()); }

std::string coordinates(const std::vector<Position>& points) {
  std::string text;
  for (const Position& point : points) text += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return text;
}

}  // namespace

void SvgCanvas::text(Position at, const std::string& words, TextStyle style) {
  constexpr std::array anchors{"start", "middle", "end"};
  body_ +=
      fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}" {}>{}</text>)"
                  "\n",
                  at.x, at.y, style.size, anchors.at(static_cast<std::size_t>(style.anchor)),
                  style.is_heading ? R"(font-weight="bold" fill="#1c2128")" : R"(fill="#4b535d")",
                  markup_text(words));
}

void SvgCanvas::grid_line(Position from, Position to) {
  body_ += fmt::format("<polyline points=\"{}\" stroke=\"#e1e4e8\"/>\n", coordinates({from, to}));
}

void SvgCanvas::line(const std::vector<Position>& points, std::size_t pen) {
  body_ += fmt::format(
      R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.6" stroke-dasharray="{}" )"
      "stroke-linejoin=\"round\"/>\n",
      coordinates(points), colour_of(pen), dashes.at(pen % dashes.size()));
  if (points.size() > most_dots) return;
  for (const Position& point : points) {
    body_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"2.2\" fill=\"{}\"/>\n", point.x,
                         point.y, colour_of(pen));
  }
}

void SvgCanvas::band(const std::vector<Position>& outline, std::size_t pen) {
  body_ += fmt::format("<polygon points=\"{}\" fill=\"{}\" fill-opacity=\"0.14\"/>\n",
                       coordinates(outline), colour_of(pen));
}

void SvgCanvas::bar(Position corner, Position size) {
  body_ += fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" rx=\"2\" fill=\"{}\"/>\n",
      corner.x, corner.y, size.x, size.y, colour_of(0));
}

std::string SvgCanvas::document(Position size, const std::string& title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" {4} width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" role="img" font-family="Helvetica, Arial, sans-serif">)"
      "\n<title>{2}</title>\n"
      R"(<rect width="{0:.0f}" height="{1:.0f}" rx="6" fill="#ffffff"/>)"
      "\n{3}</svg>\n",
      size.x, size.y, markup_text(title), body_, chart_mark);
}

}  // namespace benched
