// Tokens, certificates and keys. gRPC would take a wrong one without saying what is wrong.
#pragma once

#include <string>
#include <string_view>

namespace edgewise::protocol {

inline constexpr const char* kTokenPrefix = "Bearer ";

// For an empty path, each reader returns nothing.

// The file's one line.
std::string ReadToken(const std::string& path);

// PEM, with at least one.
std::string ReadCertificates(const std::string& path);

struct KeyPair {
  std::string certificates;
  std::string key;
};

// Refuses one without the other, and a key that is not that of the first certificate.
KeyPair ReadKeyPair(const std::string& certificate_path, const std::string& key_path);

std::string RandomToken();

// Whether the value of an authorization header has the token. The time that it takes tells nothing
// of the token, not even its length.
bool BearsToken(std::string_view authorization, const std::string& token);

}  // namespace edgewise::protocol
