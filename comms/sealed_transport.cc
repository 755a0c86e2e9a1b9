// A message goes in pieces, so that the copies stay small. The nonce of a piece is its sender, its
// receiver and its number between those two. Both ends know it, and so it is not sent.
#include "comms/sealed_transport.h"

#include <openssl/evp.h>

#include <array>
#include <cstring>
#include <vector>

#include "common/digest.h"

namespace edgewise::comms {
namespace {

class Cipher {
 public:
  static constexpr int kTagBytes = 16;
  using Nonce = std::array<unsigned char, 12>;

  explicit Cipher(const Bytes& key) {
    Expect(
        EVP_CipherInit_ex(context_.get(), EVP_aes_256_gcm(), nullptr, Of(key.data()), nullptr, 1));
  }

  // `sealed` is longer by the tag.
  void Encrypt(const Nonce& nonce, std::span<const std::byte> plain, std::span<std::byte> sealed) {
    Pass(nonce, plain, sealed, /*encrypts=*/true);
    Expect(Finish());
    Expect(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, kTagBytes,
                               &sealed[plain.size()]));
  }

  // Returns whether it was genuine.
  bool Decrypt(const Nonce& nonce, std::span<std::byte> sealed, std::span<std::byte> plain) {
    Pass(nonce, sealed.first(plain.size()), plain, /*encrypts=*/false);
    Expect(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, kTagBytes,
                               &sealed[plain.size()]));
    return Finish() == 1;
  }

 private:
  static const unsigned char* Of(const std::byte* bytes) {
    return reinterpret_cast<const unsigned char*>(bytes);
  }

  static void Expect(int status) {
    if (status != 1) Fail(ErrorCode::kInternal, "OpenSSL cannot seal a message");
  }

  void Pass(const Nonce& nonce, std::span<const std::byte> in, std::span<std::byte> out,
            bool encrypts) {
    Expect(EVP_CipherInit_ex(context_.get(), nullptr, nullptr, nullptr, nonce.data(),
                             encrypts ? 1 : 0));
    if (int length = 0; !in.empty()) {
      Expect(EVP_CipherUpdate(context_.get(), reinterpret_cast<unsigned char*>(out.data()), &length,
                              Of(in.data()), static_cast<int>(in.size())));
    }
  }

  int Finish() {
    unsigned char nothing = 0;
    int length = 0;
    return EVP_CipherFinal_ex(context_.get(), &nothing, &length);
  }

  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
};

class SealedTransport final : public Transport {
 public:
  SealedTransport(std::unique_ptr<Transport> inner, const Bytes& secret)
      : inner_(std::move(inner)), cipher_(Hasher().Add(std::string("seal"), secret).Raw()) {}

  Bytes address() const override { return inner_->address(); }
  void StopListening() override { inner_->StopListening(); }
  void Abort() override { inner_->Abort(); }

  void Open(std::span<const Bytes> addresses, Rank own) override {
    own_ = own;
    sent_.resize(addresses.size());
    received_.resize(addresses.size());
    inner_->Open(addresses, own);
  }

  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    for (std::size_t piece = 0;; ++piece) {
      const std::vector<Outgoing> out = PiecesOf(sends, piece);
      const std::vector<Incoming> in = PiecesOf(receives, piece);
      if (out.empty() && in.empty() && piece > 0) return;
      ExchangePieces(out, in, deadline);
    }
  }

 private:
  // So a chunk of a broadcast is one piece.
  static constexpr std::size_t kPieceBytes = 2 * kChunkBytes;

  template <typename Message>
  static std::vector<Message> PiecesOf(std::span<const Message> messages, std::size_t i) {
    std::vector<Message> pieces;
    for (const auto& [peer, data] : messages) {
      const Chunks<typename decltype(data)::element_type, kPieceBytes> all(data);
      if (i < all.size()) pieces.push_back({peer, all[i]});
    }
    return pieces;
  }

  static Cipher::Nonce NonceOf(Rank from, Rank to, std::uint64_t number) {
    Cipher::Nonce nonce{};
    std::memcpy(nonce.data(), &from, 3);
    std::memcpy(&nonce[3], &to, 3);
    std::memcpy(&nonce[6], &number, 6);
    return nonce;
  }

  void ExchangePieces(std::span<const Outgoing> out, std::span<const Incoming> in,
                      Instant deadline) {
    std::size_t size = (out.size() + in.size()) * Cipher::kTagBytes;
    for (const Outgoing& piece : out) size += piece.data.size();
    for (const Incoming& piece : in) size += piece.data.size();
    if (size > staging_.size()) staging_.resize(size);

    std::span<std::byte> free = staging_;
    const auto room_for = [&](std::span<const std::byte> plain) {
      const std::size_t length = plain.size() + Cipher::kTagBytes;
      return std::exchange(free, free.subspan(length)).first(length);
    };
    std::vector<Outgoing> sends;
    std::vector<Incoming> receives;
    for (const auto& [to, plain] : out) {
      const std::span<std::byte> sealed = room_for(plain);
      cipher_.Encrypt(NonceOf(own_, to, sent_[Raw(to)]++), plain, sealed);
      sends.push_back({to, sealed});
    }
    receives.reserve(in.size());
    for (const auto& [from, plain] : in) receives.push_back({from, room_for(plain)});

    inner_->Exchange(sends, receives, deadline);

    for (std::size_t i = 0; const auto& [from, plain] : in) {
      if (cipher_.Decrypt(NonceOf(from, own_, received_[Raw(from)]++), receives[i++].data, plain))
        continue;
      Abort();
      Fail(ErrorCode::kUnavailable, "a message from rank {} was forged, or changed on its way",
           Raw(from));
    }
  }

  const std::unique_ptr<Transport> inner_;
  Cipher cipher_;
  Rank own_{};
  std::vector<std::uint64_t> sent_;  // Pieces, by rank.
  std::vector<std::uint64_t> received_;
  Bytes staging_;
};

}  // namespace

std::unique_ptr<Transport> Seal(std::unique_ptr<Transport> inner, const Bytes& secret) {
  return std::make_unique<SealedTransport>(std::move(inner), secret);
}

}  // namespace edgewise::comms
