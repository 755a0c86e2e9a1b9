#include "coordinator/rpc/services.h"

#include <grpcpp/security/auth_metadata_processor.h>

#include <utility>

#include "protocol/rpc.h"
#include "protocol/secrets.h"

namespace edgewise::coordinator {
namespace {

class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  explicit TokenCheck(const Gate& gate) : gate_(gate) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    if (!gate_.is_open) return {grpc::UNAVAILABLE, "it is starting or stopping"};
    const auto found = metadata.find(protocol::kTokenKey);
    if (found != metadata.end() &&
        protocol::BearsToken({found->second.data(), found->second.size()}, gate_.token))
      return grpc::Status::OK;
    return {grpc::UNAUTHENTICATED, "the token is missing or wrong"};
  }

 private:
  const Gate& gate_;
};

void CheckPolicy(const protocol::Address& address, const Access& access) {
  const bool has_tls = !access.tls_cert.empty();
  const bool has_token = !access.token_file.empty();
  if (!has_tls && !access.tls_client_ca.empty())
    Reject("--tls-client-ca needs --tls-cert and --tls-key");
  // gRPC checks calls on a connection without TLS only at these.
  const bool can_check = has_tls || address.host == "127.0.0.1" || address.host == "::1" ||
                         address.host == "localhost";
  if (has_token && !can_check) {
    Reject("on {} the token would travel unencrypted; add --tls-cert and --tls-key",
           address.ToString());
  }
  if (access.names_nobody() && (!address.IsLoopback() || !can_check)) {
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
                                               const Access& access, const Gate& gate) {
  const protocol::KeyPair own = protocol::ReadKeyPair(access.tls_cert, access.tls_key);
  CheckPolicy(address, access);
  if (own.key.empty() && gate.token.empty()) return grpc::InsecureServerCredentials();
  std::shared_ptr<grpc::ServerCredentials> credentials =
      own.key.empty() ? grpc::experimental::LocalServerCredentials(LOCAL_TCP)
                      : WithTls(own, access);
  if (!gate.token.empty())
    credentials->SetAuthMetadataProcessor(std::make_shared<TokenCheck>(gate));
  return credentials;
}

}  // namespace edgewise::coordinator
