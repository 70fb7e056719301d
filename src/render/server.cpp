#include "benched/render/server.h"

#include <httplib.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>

#include "benched/base/error.h"
#include "benched/base/text.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

std::string content_type(const fs::path& file) {
  static const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".md", "text/plain; charset=utf-8"},
                                                        {".txt", "text/plain; charset=utf-8"},
                                                        {".json", "application/json"},
                                                        {".svg", "image/svg+xml"},
                                                        {".png", "image/png"},
                                                        {".jpg", "image/jpeg"}};
  const auto found = types.find(file.extension());
  return found != types.end() ? found->second : "application/octet-stream";
}

bool is_ip_address(const std::string& name) {
  in6_addr parsed{};
  return inet_pton(AF_INET, name.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, name.c_str(), &parsed) == 1;
}

/// Any other name may be a web site's, whose DNS points here so that its scripts can read the
/// answer. The port is free, since a tunnel changes it.
bool is_own_host(const std::string& header, const std::string& bound) {
  const std::string name = to_lower(header.starts_with('[') ? header.substr(1, header.find(']') - 1)
                                                            : header.substr(0, header.rfind(':')));
  return contains(Strings{"localhost", "127.0.0.1", "::1", to_lower(bound)}, name) ||
         ((bound == "0.0.0.0" || bound == "::") && is_ip_address(name));
}

void refuse(httplib::Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(reason + "\n", "text/plain; charset=utf-8");
}

/// Through a provider, which the library does not spend seconds compressing.
void send(httplib::Response& response, std::string content, const std::string& path) {
  response.status = 200;
  const std::size_t size = content.size();
  if (size == 0) return;
  response.set_content_provider(
      size, content_type(path),
      [body = std::move(content)](std::size_t offset, std::size_t, httplib::DataSink& sink) {
        return offset < body.size() && sink.write(&body[offset], body.size() - offset);
      });
}

void answer_path(const Site& site, const httplib::Request& request, httplib::Response& response) {
  Strings segments = split(request.path, '/');
  std::erase(segments, "");
  // Beside `..`, this keeps .git and the like private.
  const bool is_hidden = std::ranges::any_of(segments, [](const std::string& segment) {
    return segment.starts_with('.') || contains(segment, '\0');
  });
  if (request.path.ends_with('/')) segments.emplace_back("index.html");
  const std::string path = join(segments, "/");
  if (auto content = is_hidden ? std::nullopt : site(path)) {
    send(response, std::move(*content), path);
  } else if (!is_hidden && !path.empty() && site(path + "/index.html")) {
    const std::string target = request.target.substr(0, request.target.find('?'));
    response.set_redirect("." + target.substr(std::min(target.rfind('/'), target.size())) + "/");
  } else {
    refuse(response, 404, "Not found");
  }
}

void answer(const Site& site, const std::string& host, const httplib::Request& request,
            httplib::Response& response) {
  response.set_header("Cache-Control", "no-store");
  response.set_header("X-Content-Type-Options", "nosniff");
  // Every answer is a whole file; the library would cut it without checking the bounds.
  const_cast<httplib::Request&>(request).ranges.clear();
  if (!is_own_host(request.get_header_value("Host"), host)) {
    refuse(response, 403, "This preview answers only to the address that benched printed");
  } else if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    response.set_header("Connection", "close");
    refuse(response, 405, "This preview is read-only");
  } else {
    answer_path(site, request, response);
  }
}

int bind_to(httplib::Server& server, const Address& address) {
  // The library's default, SO_REUSEPORT, would share a port that another preview has.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  errno = EADDRNOTAVAIL;
  int port = address.port;
  if (port == 0) {
    port = server.bind_to_any_port(address.host);
  } else if (!server.bind_to_port(address.host, port)) {
    port = -1;
  }
  if (port > 0) return port;
  if (errno == EADDRINUSE) {
    throw system_error(
        "port {} is already in use on {}; choose another, or --port 0 for a free one", address.port,
        address.host);
  }
  const std::string reason = os::last_error();
  throw system_error("cannot listen on {} port {}: {}", address.host, address.port, reason);
}

}  // namespace

Site folder_site(const fs::path& folder) {
  return [root = os::real_path(folder)](const std::string& path) -> std::optional<std::string> {
    std::error_code error;
    const fs::path file = fs::canonical(root / path, error);
    if (error || !os::is_within(file, root) || !fs::is_regular_file(file, error))
      return std::nullopt;
    return os::try_read_file(file);
  };
}

void serve(const Site& site, const Address& address,
           const std::function<void(const std::string& url)>& on_ready) {
  httplib::Server server;
  std::mutex turn;
  // A kept connection would hold one of the few threads, and delay the end.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_tcp_nodelay(true);
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock lock(turn);
    try {
      answer(site, address.host, request, response);
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  const int port = bind_to(server, address);
  os::catch_interrupts();
  const bool is_ipv6 = contains(address.host, ':');
  on_ready(fmt::format("http://{}:{}/", is_ipv6 ? "[" + address.host + "]" : address.host, port));
  const std::jthread watcher([&](const std::stop_token& ended) {
    while (!ended.stop_requested()) {
      if (os::interrupt_signal() != 0) server.stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  if (!server.listen_after_bind() && os::interrupt_signal() == 0)
    throw system_error("the preview stopped: {}", os::last_error());
}

}  // namespace benched
