// Tokens, certificates and keys. gRPC would take a wrong one without saying what is wrong.
#pragma once

#include <cstdint>
#include <filesystem>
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

// Where this user's coordinator on a port of this host keeps the token that it has made itself. It
// makes a new one at each start, so whoever takes the port next learns nothing from a caller.
std::filesystem::path OwnTokenPath(std::uint16_t port);
// Empty if there is none that this user can read.
std::string FindOwnToken(std::uint16_t port);

// Whether the value of an authorization header has the token. The time that it takes tells nothing
// of the token, not even its length.
bool BearsToken(std::string_view authorization, const std::string& token);

}  // namespace edgewise::protocol
