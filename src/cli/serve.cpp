#include "benched/workflow/serve.h"

#include "benched/os/browser.h"
#include "content_options.h"

namespace benched::cli {
namespace {

int parse_port(const std::string& text) {
  const std::int64_t port = parse_integer(text).value_or(-1);
  if (port < 0 || port > 65535) throw input_error("'{}' is not a port from 0 to 65535", text);
  return static_cast<int>(port);
}

class ServeCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"serve",
            "Preview a report in a browser",
            "benched serve --port 0 --open",
            {{"Options",
              {{"DIR", " ", "A folder to serve (a live report of the history)", &folder_},
               {"--port", "PORT", "0, the default, takes a free one", &port_},
               {"--host", "ADDRESS", "Where to listen (127.0.0.1)", &host_},
               {"--open", "", "Open it in the browser", &opens_}}},
             content_.group(),
             content_.filters.group(),
             content_.filters.benchmarks.group(),
             common_.group_without_format()}};
  }

  std::vector<Error> run(Console& console) override {
    Address address;
    address.host = host_.value_or(address.host);
    address.port = parsed("--port", port_, parse_port).value_or(0);
    serve(site(console), address, [&](const std::string& url) {
      console.print(url + "\n");
      console.note("serving until Ctrl-C");
      try {
        if (opens_) os::open_in_browser(url);
      } catch (const Error& error) {
        console.warn(error.what());
      }
    });
    return {};
  }

 private:
  Site site(Console& console) const {
    const ReportRequest request = content_.request();
    if (!folder_) return live_site([this] { return common_.config(); }, request, console);
    if (request.latest || request.latest_per_benchmark || request.preset || request.view ||
        request.relative || !request.metrics.empty() || !request.filter.is_empty()) {
      throw input_error(
          "a folder is served as it is; give what shapes a report to `benched report`");
    }
    if (!os::is_folder(*folder_)) {
      throw input_error("{0} is not a folder; `benched report --output {0}` makes a report there",
                        *folder_);
    }
    if (!os::exists(fs::path(*folder_) / "index.html"))
      console.warn(*folder_ + " has no index.html; `benched report --format html` writes one");
    return folder_site(*folder_);
  }

  CommonOptions common_;
  ContentOptions content_;
  Text folder_;
  Text port_;
  Text host_;
  bool opens_ = false;
};

}  // namespace

std::unique_ptr<Command> serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace benched::cli
