// One thread moves the bytes of all connections, and a few others make the answers.
#include "coordinator/dashboard/http_server.h"

#include <absl/strings/str_split.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <deque>
#include <optional>
#include <thread>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::coordinator {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Failure = boost::system::error_code;

constexpr std::size_t kAnsweringThreads = 4;

std::string Unescape(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return PercentDecoded(spaced);
}

HttpRequest RequestOf(const http::request_header<>& header) {
  using Pair = std::pair<std::string, std::string>;
  const Pair target = absl::StrSplit(std::string(header.target()), absl::MaxSplits('?', 1));
  HttpRequest request{.method = std::string(header.method_string()),
                      .path = target.first,
                      .host = std::string(header[http::field::host]),
                      .authorization = std::string(header[http::field::authorization])};
  for (const absl::string_view part : absl::StrSplit(target.second, '&')) {
    const Pair parameter = absl::StrSplit(part, absl::MaxSplits('=', 1));
    request.parameters[Unescape(parameter.first)] = Unescape(parameter.second);
  }
  return request;
}

asio::ssl::context TlsOf(const Access& access) {
  asio::ssl::context tls(asio::ssl::context::tls_server);
  try {
    tls.use_certificate_chain_file(access.tls_cert);
    tls.use_private_key_file(access.tls_key, asio::ssl::context::pem);
    if (!access.tls_client_ca.empty()) {
      tls.load_verify_file(access.tls_client_ca);
      tls.set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
    }
  } catch (const boost::system::system_error&) {
    Reject("the dashboard cannot use the certificate {}", access.tls_cert);
  }
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  // Without a context, OpenSSL fails a browser that resumes a session with a client certificate.
  static constexpr unsigned char kContext = 1;
  SSL_CTX_set_session_id_context(tls.native_handle(), &kContext, sizeof(kContext));
  return tls;
}

// It lasts for as long as one of its steps is under way.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, asio::thread_pool& pool, const HttpServer::Handler& handler)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), pool_(pool), handler_(handler) {
    parser_.header_limit(HttpServer::kMostHeaderBytes);
  }

  bool has_asked() const { return has_asked_; }

  void Start(asio::ssl::context* tls) {
    CloseUnlessDoneInTime();
    if (tls == nullptr) return Read();
    tls_.emplace(socket_, *tls)
        .async_handshake(asio::ssl::stream_base::server,
                         [self = shared_from_this()](Failure failure) {
                           if (!failure) self->Read();
                         });
  }

  void Close() {
    Failure ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value)
  }

 private:
  using Step = std::function<void(Failure, std::size_t)>;

  void CloseUnlessDoneInTime() {
    timer_.expires_after(HttpServer::kPatience);
    timer_.async_wait([weak = weak_from_this()](Failure cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->Close();
    });
  }

  void Read() {
    const Step next = [self = shared_from_this()](Failure failure, std::size_t /*bytes*/) {
      if (!failure) return self->Answer();
      const std::string limit =
          "a request's headers can have " + ByteSize(HttpServer::kMostHeaderBytes);
      const bool is_too_long = failure == http::error::header_limit;
      self->Write(
          {is_too_long ? 431U : 400U, "text/plain", is_too_long ? limit : failure.message()});
    };
    tls_ ? http::async_read_header(*tls_, buffer_, parser_, next)
         : http::async_read_header(socket_, buffer_, parser_, next);
  }

  void Answer() {
    has_asked_ = true;
    timer_.cancel();
    asio::post(pool_, [self = shared_from_this()]() mutable {
      const HttpResponse answer = self->handler_(RequestOf(self->parser_.get()));
      const auto executor = self->socket_.get_executor();
      asio::post(executor, [own = std::move(self), answer] { own->Write(answer); });
    });
  }

  void Write(const HttpResponse& answer) {
    response_.result(answer.status);
    response_.keep_alive(false);
    response_.set(http::field::content_type, answer.type);
    for (const auto& [name, value] : answer.headers) response_.set(name, value);
    response_.content_length(answer.body.size());
    if (!has_asked_ || parser_.get().method() != http::verb::head) response_.body() = answer.body;

    CloseUnlessDoneInTime();
    const Step next = [self = shared_from_this()](Failure /*failure*/, std::size_t /*bytes*/) {};
    tls_ ? http::async_write(*tls_, response_, next) : http::async_write(socket_, response_, next);
  }

  Tcp::socket socket_;
  std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
  asio::steady_timer timer_;
  asio::thread_pool& pool_;
  const HttpServer::Handler& handler_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
  bool has_asked_ = false;
};

}  // namespace

class HttpServer::Impl {
 public:
  Impl(const protocol::Address& address, bool takes_any_port, const Access& access, Handler handler)
      : handler_(std::move(handler)) {
    if (!access.tls_cert.empty()) tls_.emplace(TlsOf(access));
    if (!Listen(address.host, address.port) && !(takes_any_port && Listen(address.host, 0))) {
      Fail(ErrorCode::kUnavailable, "the dashboard cannot listen on {}; change --dashboard-port",
           address.ToString());
    }
    port_ = acceptor_.local_endpoint().port();
    Accept();
    thread_ = std::jthread([this] { io_.run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() { io_.stop(); }

  std::uint16_t port() const { return port_; }

 private:
  bool Listen(const std::string& host, std::uint16_t port) {
    try {
      const auto found =
          Tcp::resolver(io_).resolve(host, std::to_string(port), Tcp::resolver::passive);
      acceptor_ = Tcp::acceptor(io_, found.begin()->endpoint());
      return true;
    } catch (const boost::system::system_error&) {
      return false;
    }
  }

  void Accept() {
    acceptor_.async_accept([this](Failure failure, Tcp::socket socket) {
      if (failure) {  // Such as for want of descriptors, which would not pass at once.
        pause_.expires_after(std::chrono::milliseconds(100));
        return pause_.async_wait([this](Failure /*failure*/) { Accept(); });
      }
      Admit(std::make_shared<Connection>(std::move(socket), pool_, handler_));
      Accept();
    });
  }

  void Admit(const std::shared_ptr<Connection>& connection) {
    std::erase_if(waiting_, [](const std::weak_ptr<Connection>& other) {
      const std::shared_ptr<Connection> open = other.lock();
      return !open || open->has_asked();
    });
    if (waiting_.size() == kMostWaiting) {
      waiting_.front().lock()->Close();
      waiting_.pop_front();
    }
    waiting_.push_back(connection);
    connection->Start(tls_ ? &*tls_ : nullptr);
  }

  const Handler handler_;
  std::optional<asio::ssl::context> tls_;
  asio::io_context io_;
  Tcp::acceptor acceptor_{io_};
  asio::steady_timer pause_{io_};
  std::uint16_t port_ = 0;
  std::deque<std::weak_ptr<Connection>> waiting_;  // Oldest first.
  asio::thread_pool pool_{kAnsweringThreads};
  std::jthread thread_;
};

HttpServer::HttpServer(const protocol::Address& address, bool takes_any_port, const Access& access,
                       Handler handler)
    : impl_(std::make_unique<Impl>(address, takes_any_port, access, std::move(handler))) {}

HttpServer::~HttpServer() = default;

std::uint16_t HttpServer::port() const { return impl_->port(); }

}  // namespace edgewise::coordinator
