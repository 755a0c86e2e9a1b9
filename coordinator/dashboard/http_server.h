// HTTP, on Boost.Beast, within limits that hold before anybody is known.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "coordinator/rpc/access.h"
#include "protocol/address.h"

namespace edgewise::coordinator {

struct HttpRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string> parameters;  // Decoded.
  std::string host;
  std::string authorization;
};

struct HttpResponse {
  unsigned status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

// A connection carries one request, whose body is never read. One that waits holds no thread.
class HttpServer {
 public:
  static constexpr std::uint32_t kMostHeaderBytes = 32 << 10;
  // For the whole request, however it trickles in; and again for the answer.
  static constexpr std::chrono::seconds kPatience{10};
  // One more takes the place of the oldest that has yet to ask.
  static constexpr std::size_t kMostWaiting = 128;

  // It is called on several threads, and must not throw.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Takes only the TLS of the access. Is serving when it returns.
  HttpServer(const protocol::Address& address, bool takes_any_port, const Access& access,
             Handler handler);
  ~HttpServer();

  std::uint16_t port() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace edgewise::coordinator
