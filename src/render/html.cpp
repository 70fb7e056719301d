#include "benched/render/html.h"

#include "benched/base/error.h"
#include "benched/render/escaping.h"
#include "web_assets.h"

namespace benched {

bool has_html_support() { return !web_script().empty(); }

void require_html_support() {
  if (has_html_support()) return;
  throw input_error(
      "this benched was built with -DBENCHED_WEB=OFF, so it cannot write HTML; install Node.js and "
      "build it with -DBENCHED_WEB=ON, or use --format svg or markdown");
}

std::string filled_page(std::string_view blank, const std::string& title, const std::string& json,
                        std::string_view script) {
  require_html_support();
  const std::map<std::string, std::string> parts{{"head", std::string(web_head())},
                                                 {"title", markup_text(title)},
                                                 {"style", std::string(web_style())},
                                                 {"data", replace_all(json, "<", "\\u003c")},
                                                 {"script", std::string(script)}};
  // In one pass, since a name may itself look like a placeholder.
  std::string page;
  std::string_view rest = blank;
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    page.append(rest.substr(0, open))
        .append(parts.at(trim(rest.substr(open + 2, close - open - 2))));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

void emit_page(const Report& report, const EmitFile& emit) {
  require_html_support();
  const std::string json = page_json(report, [&](const std::string& path, const std::string& part) {
    emit("data/" + path, part);
  });
  emit("data/report.json", json);
  emit("data/report.js", as_script(json));
  emit("assets/benched.js", std::string(web_script()));
  emit("assets/benched.css", std::string(web_style()));
  emit("index.html", filled_page(web_page(), report.title));
}

}  // namespace benched
