// SHA-256, to know data by what it holds.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "common/bytes.h"

struct evp_md_ctx_st;  // NOLINT(readability-identifier-naming): OpenSSL's

namespace edgewise::inline common {

class Hasher {
 public:
  Hasher();

  // As they pack, so that no value can run into the next.
  Hasher& Add(const auto&... values) {
    (PackInto(values, [this](std::span<const std::byte> bytes) { AddBytes(bytes); }), ...);
    return *this;
  }

  // These end it.
  Bytes Raw();
  std::string Hex();

 private:
  void AddBytes(std::span<const std::byte> bytes);

  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string DigestOf(const auto&... values) { return Hasher().Add(values...).Hex(); }

// Fit for a secret.
Bytes RandomBytes(std::size_t count);

}  // namespace edgewise::inline common
