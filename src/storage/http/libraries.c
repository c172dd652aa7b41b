#include "storage/http/libraries.h"

#include "base/util.h"

struct curl_functions curl;
struct crypto_functions crypto;

static bool start_curl(void)
{
    return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

orcplan_status load_curl(orcplan_error *error)
{
#define CURL_SYMBOL(name) { "curl_" #name, &curl.name },
    static const library_symbol symbols[] = { CURL_FUNCTIONS(CURL_SYMBOL) };
    static library self = {
        { "libcurl.so.4", "libcurl-gnutls.so.4" }, symbols, COUNT_OF(symbols), .start = start_curl
    };
    return library_load(&self, "the metastore, WebHDFS and S3", error);
}

orcplan_status load_crypto(orcplan_error *error)
{
#define CRYPTO_SYMBOL(name) { #name, &crypto.name },
    static const library_symbol symbols[] = { CRYPTO_FUNCTIONS(CRYPTO_SYMBOL) };
    static library self = { { LIBCRYPTO_NAMES }, symbols, .count = COUNT_OF(symbols) };
    return library_load(&self, "signing S3 requests", error);
}
