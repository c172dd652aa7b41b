/* libcurl and libcrypto, loaded on first use. Nothing may be required of them that RHEL 7's lack: 7.29
 * and 1.0.2. */
#pragma once

#define CURL_DISABLE_DEPRECATION
#include <curl/curl.h>
#include <openssl/hmac.h>

#include "base/library.h"

/* clang-format off */
#define CURL_FUNCTIONS(X) \
    X(global_init) X(version_info) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_reset) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup) \
    X(easy_perform) X(easy_send) X(easy_recv) \
    X(multi_init) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) X(multi_perform) X(multi_wait) \
    X(multi_timeout) X(multi_info_read) X(multi_cleanup)
#define CRYPTO_FUNCTIONS(X) X(EVP_sha256) X(EVP_Digest) X(HMAC)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name */
#define CURL_POINTER(name) __typeof__(curl_##name) *name;

/* Each is valid once its loader has succeeded. */
extern struct curl_functions {
    CURL_FUNCTIONS(CURL_POINTER)
} curl;
extern struct crypto_functions {
    CRYPTO_FUNCTIONS(FUNCTION_POINTER)
} crypto;

static inline bool curl_distrusts_server(CURLcode code)
{
    enum { WRONG_HOST_BEFORE_7_62 = 51 };
    return code == CURLE_PEER_FAILED_VERIFICATION || (int)code == WRONG_HOST_BEFORE_7_62;
}

orcplan_status load_curl(orcplan_error *error);
orcplan_status load_crypto(orcplan_error *error);
