#include "net/tls.h"

#include <vector>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "core/io/file.h"

namespace trimtab::net {
namespace {

/// How long a connection can outlive its certificate.
constexpr std::chrono::seconds verification_lifetime(30);

template <auto Free>
struct Freeing {
  void operator()(auto* pointer) const { Free(pointer); }
};

template <typename Object, auto Free>
using Owned = std::unique_ptr<Object, Freeing<Free>>;

/// By default an encrypted key would be answered with a prompt on the terminal.
int no_password(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return 0;
}

Owned<BIO, BIO_free> reader_of(std::string_view text) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

std::string common_name(const X509* certificate) {
  const X509_NAME* subject = X509_get_subject_name(certificate);
  // Of several, Kubernetes takes the last.
  int last = -1;
  for (int index = -1; (index = X509_NAME_get_index_by_NID(subject, NID_commonName, index)) >= 0;) {
    last = index;
  }
  unsigned char* text = nullptr;
  const int length =
      last < 0 ? 0 : ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, last)));
  std::string name = text != nullptr ? std::string(text, text + std::max(length, 0)) : "";
  OPENSSL_free(text);
  return name;
}

}  // namespace

std::string take_tls_error() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "unknown error";
}

Result<ServerIdentity> ServerIdentity::load(const std::filesystem::path& cert_file,
                                            const std::filesystem::path& key_file) {
  // OpenSSL has no words for a missing or forbidden file.
  for (const auto& file : {cert_file, key_file}) {
    if (const auto content = read_file(file); !content) {
      return forward_error(content);
    }
  }
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context.get(), [](X509_STORE_CTX*, void*) { return 1; }, nullptr);
  // A resumed session would come without the client's chain.
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_default_passwd_cb(context.get(), no_password);

  if (SSL_CTX_use_certificate_chain_file(context.get(), cert_file.c_str()) != 1) {
    return fail("{}: not a usable PEM certificate: {}", cert_file.string(), take_tls_error());
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return fail("{}: not the unencrypted PEM key of {}: {}", key_file.string(), cert_file.string(),
                take_tls_error());
  }
  SSL_CTX_set_default_passwd_cb(context.get(), nullptr);
  return ServerIdentity(std::move(context));
}

Result<void> check_key_pair(std::string_view certificate, std::string_view key) {
  const Owned<X509, X509_free> own(
      PEM_read_bio_X509(reader_of(certificate).get(), nullptr, nullptr, nullptr));
  const Owned<EVP_PKEY, EVP_PKEY_free> secret(
      PEM_read_bio_PrivateKey(reader_of(key).get(), nullptr, no_password, nullptr));
  if (!own || !secret || X509_check_private_key(own.get(), secret.get()) != 1) {
    return fail("{}", take_tls_error());
  }
  return {};
}

Result<std::string> sign_with_rsa(std::string_view key, std::string_view content) {
  const Owned<EVP_PKEY, EVP_PKEY_free> secret(
      PEM_read_bio_PrivateKey(reader_of(key).get(), nullptr, no_password, nullptr));
  if (!secret || EVP_PKEY_is_a(secret.get(), "RSA") != 1) {
    take_tls_error();
    return fail("it is not an unencrypted RSA key in PEM format");
  }
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> signer(EVP_MD_CTX_new());
  std::vector<unsigned char> signature(static_cast<std::size_t>(EVP_PKEY_get_size(secret.get())));
  std::size_t size = signature.size();
  if (EVP_DigestSignInit(signer.get(), nullptr, EVP_sha256(), nullptr, secret.get()) != 1 ||
      EVP_DigestSignUpdate(signer.get(), content.data(), content.size()) != 1 ||
      EVP_DigestSignFinal(signer.get(), signature.data(), &size) != 1) {
    return fail("{}", take_tls_error());
  }
  return std::string(signature.begin(), signature.end());
}

bool Peer::has_certificate() const {
  return SSL_get0_peer_certificate(connection_) != nullptr;
}

Result<ClientAuthority> ClientAuthority::parse(std::string_view pem) {
  const auto input = reader_of(pem);
  std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
  // As in Kubernetes, any certificate of the bundle is an anchor, self-signed or not.
  X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);
  int count = 0;
  while (
      const Owned<X509, X509_free> certificate{PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr)}) {
    count += X509_STORE_add_cert(store.get(), certificate.get());
  }
  ERR_clear_error();
  if (count == 0) {
    return fail("it holds no PEM certificate");
  }
  return ClientAuthority(std::move(store));
}

Result<std::string> ClientAuthority::verify(Peer& peer, Instant now) const {
  if (peer.verified_by_ == store_ && now < peer.verified_until_) {
    return peer.common_name_;
  }
  X509* certificate = SSL_get0_peer_certificate(peer.connection_);
  if (certificate == nullptr) {
    return fail("there is none");
  }
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  if (X509_STORE_CTX_init(check.get(), store_.get(), certificate,
                          SSL_get_peer_cert_chain(peer.connection_)) != 1 ||
      X509_STORE_CTX_set_purpose(check.get(), X509_PURPOSE_SSL_CLIENT) != 1 ||
      X509_verify_cert(check.get()) != 1) {
    ERR_clear_error();
    return fail("{}", X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
  }
  peer.verified_by_ = store_;
  peer.verified_until_ = now + verification_lifetime;
  peer.common_name_ = common_name(certificate);
  return peer.common_name_;
}

}  // namespace trimtab::net
