// Who may call a coordinator.
#pragma once

#include <string>

namespace edgewise::coordinator {

// All are paths, and may be empty.
struct Access {
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;  // Callers need a certificate that this has signed.
  std::string token_file;     // Callers need this token.
  bool is_insecure = false;   // Anybody may call, even without either.

  // Then the coordinator makes a token, which only its own user can read.
  bool names_nobody() const { return !is_insecure && token_file.empty() && tls_client_ca.empty(); }
};

}  // namespace edgewise::coordinator
