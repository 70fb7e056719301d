#include "benched/render/html.h"

#include "benched/base/error.h"
#include "benched/render/markup.h"
#include "web_assets.h"

namespace benched {

bool has_html_support() { return !web_script().empty(); }

void require_html_support() {
  if (has_html_support()) return;
  throw input_error(
      "this benched was built with -DBENCHED_WEB=OFF, so it cannot write HTML; install Node.js and "
      "build it with -DBENCHED_WEB=ON, or use --format svg or markdown");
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
  emit("index.html", replace_all(web_page(), "{{title}}", markup_text(report.title)));
}

}  // namespace benched
