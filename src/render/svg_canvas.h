#pragma once

#include <string>
#include <vector>

namespace benched {

enum class Anchor { start, middle, end };

struct TextStyle {
  Anchor anchor = Anchor::start;
  int size = 12;
  bool is_heading = false;
};

struct Position {
  double x = 0;
  double y = 0;
};

/// Shapes with plain attributes and no style sheet, so that PDF converters draw them too. Each
/// `pen` has a colour and a dash pattern of its own.
class SvgCanvas {
 public:
  void text(Position at, const std::string& words, TextStyle style = {});
  void grid_line(Position from, Position to);
  void line(const std::vector<Position>& points, std::size_t pen);
  void band(const std::vector<Position>& outline, std::size_t pen);
  void bar(Position corner, Position size);

  [[nodiscard]] std::string document(Position size, const std::string& title) const;

 private:
  std::string body_;
};

}  // namespace benched
