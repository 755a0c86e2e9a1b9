#include "common/digest.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

namespace edgewise::inline common {

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1)
    Fail(ErrorCode::kInternal, "OpenSSL has no SHA-256");
}

void Hasher::AddBytes(std::span<const std::byte> bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

Bytes Hasher::Raw() {
  Bytes digest(EVP_MD_CTX_get_size(context_.get()));
  EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return digest;
}

std::string Hasher::Hex() { return fmt::format("{:02x}", fmt::join(Raw(), "")); }

Bytes RandomBytes(std::size_t count) {
  Bytes bytes(count);
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) != 1)
    Fail(ErrorCode::kInternal, "the system has no randomness");
  return bytes;
}

}  // namespace edgewise::inline common
