#include "protocol/secrets.h"

#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/pem.h>

#include <algorithm>
#include <memory>

#include "common/digest.h"
#include "common/errors.h"
#include "common/machine.h"
#include "common/small_file.h"

namespace edgewise::protocol {
namespace {

constexpr std::size_t kMostTokenBytes = 4096;
constexpr std::size_t kMostPemBytes = 4 << 20;

// The first of its kind in the text, or null.
template <typename T>
std::shared_ptr<T> Parse(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
                         void (*free)(T*)) {
  const std::shared_ptr<BIO> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                  BIO_free);
  const auto no_password = [](char*, int, int, void*) { return -1; };
  return {read(text.get(), nullptr, no_password, nullptr), free};
}

}  // namespace

std::string ReadToken(const std::string& path) {
  if (path.empty()) return {};
  std::string token = ReadOneLine(path, kMostTokenBytes);
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    Reject("{} must hold a token: one word in ASCII, such as `openssl rand -hex 32` prints", path);
  }
  return token;
}

std::string ReadCertificates(const std::string& path) {
  if (path.empty()) return {};
  std::string pem = ReadSmallFile(path, kMostPemBytes);
  if (!Parse(pem, PEM_read_bio_X509, X509_free)) Reject("{} holds no certificate in PEM", path);
  return pem;
}

KeyPair ReadKeyPair(const std::string& certificate_path, const std::string& key_path) {
  if (certificate_path.empty() != key_path.empty()) Reject("--tls-cert and --tls-key go together");
  if (key_path.empty()) return {};
  KeyPair pair{ReadCertificates(certificate_path), ReadSmallFile(key_path, kMostPemBytes)};
  const auto key = Parse(pair.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!key) Reject("{} holds no private key in PEM, or only one with a password", key_path);
  const auto certificate = Parse(pair.certificates, PEM_read_bio_X509, X509_free);
  if (X509_check_private_key(certificate.get(), key.get()) != 1)
    Reject("{} is not the key of {}", key_path, certificate_path);
  return pair;
}

std::string RandomToken() { return fmt::format("{:02x}", fmt::join(RandomBytes(16), "")); }

// Hosts may share a home folder.
std::filesystem::path OwnTokenPath(std::uint16_t port) {
  return UserStateFolder() / "tokens" / fmt::format("{}-{}", MachineName(), port);
}

std::string FindOwnToken(std::uint16_t port) {
  try {
    return ReadToken(OwnTokenPath(port));
  } catch (const Error&) {
    return {};
  }
}

bool BearsToken(std::string_view authorization, const std::string& token) {
  const std::string wanted = DigestOf(kTokenPrefix + token);
  return CRYPTO_memcmp(DigestOf(std::string(authorization)).data(), wanted.data(), wanted.size()) ==
         0;
}

}  // namespace edgewise::protocol
