#include "coordinator/rpc/services.h"

#include <grpcpp/security/auth_metadata_processor.h>

#include <utility>

#include "protocol/rpc.h"
#include "protocol/secrets.h"

namespace edgewise::coordinator {
namespace {

class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  explicit TokenCheck(std::string token) : token_(std::move(token)) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    const auto found = metadata.find(protocol::kTokenKey);
    if (found != metadata.end() &&
        protocol::BearsToken({found->second.data(), found->second.size()}, token_))
      return grpc::Status::OK;
    return {grpc::UNAUTHENTICATED, "the token is missing or wrong"};
  }

 private:
  const std::string token_;
};

void CheckPolicy(const protocol::Address& address, const Access& access) {
  const bool has_tls = !access.tls_cert.empty();
  const bool has_token = !access.token_file.empty();
  if (!has_tls && !access.tls_client_ca.empty())
    Reject("--tls-client-ca needs --tls-cert and --tls-key");
  // gRPC checks calls on a connection without TLS only at these.
  if (!has_tls && has_token && address.host != "127.0.0.1" && address.host != "::1" &&
      address.host != "localhost") {
    Reject("on {} the token would travel unencrypted; add --tls-cert and --tls-key",
           address.ToString());
  }
  if (!address.IsLoopback() && !access.is_insecure && !has_token && access.tls_client_ca.empty()) {
    Reject(
        "whoever can reach {} could use the cluster and read its graphs; pass --tls-cert and "
        "--tls-key with --token-file or --tls-client-ca, or --insecure if you trust that network",
        address.ToString());
  }
}

std::shared_ptr<grpc::ServerCredentials> WithTls(const protocol::KeyPair& own,
                                                 const Access& access) {
  grpc::SslServerCredentialsOptions options(
      access.tls_client_ca.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                   : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = protocol::ReadCertificates(access.tls_client_ca);
  options.pem_key_cert_pairs = {{own.key, own.certificates}};
  return grpc::SslServerCredentials(options);
}

}  // namespace

std::shared_ptr<grpc::ServerCredentials> Guard(const protocol::Address& address,
                                               const Access& access) {
  const protocol::KeyPair own = protocol::ReadKeyPair(access.tls_cert, access.tls_key);
  CheckPolicy(address, access);
  const std::string token = protocol::ReadToken(access.token_file);
  if (own.key.empty() && token.empty()) return grpc::InsecureServerCredentials();
  std::shared_ptr<grpc::ServerCredentials> credentials =
      own.key.empty() ? grpc::experimental::LocalServerCredentials(LOCAL_TCP)
                      : WithTls(own, access);
  if (!token.empty()) credentials->SetAuthMetadataProcessor(std::make_shared<TokenCheck>(token));
  return credentials;
}

}  // namespace edgewise::coordinator
