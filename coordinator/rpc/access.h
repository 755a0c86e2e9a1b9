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
  bool is_insecure = false;   // Other machines may call even without either.
};

}  // namespace edgewise::coordinator
