#include "storage/hdfs/stream_cipher.h"

#include <openssl/evp.h>

#include "base/library.h"
#include "base/util.h"

/* clang-format off */
#define CIPHER_FUNCTIONS(X) \
    X(EVP_aes_128_ctr) X(EVP_aes_192_ctr) X(EVP_aes_256_ctr) X(EVP_CIPHER_CTX_new) X(EVP_CIPHER_CTX_free) \
    X(EVP_EncryptInit_ex) X(EVP_EncryptUpdate)
/* clang-format on */

static struct {
    CIPHER_FUNCTIONS(FUNCTION_POINTER)
} evp;

orcplan_status cipher_open(stream_cipher **out, span key, span iv, orcplan_error *error)
{
#define CIPHER_SYMBOL(name) { #name, &evp.name },
    static const library_symbol symbols[] = { CIPHER_FUNCTIONS(CIPHER_SYMBOL) };
    static library loaded = { { LIBCRYPTO_NAMES }, symbols, .count = COUNT_OF(symbols) };
    TRY(library_load(&loaded, "encrypted reads from DataNodes", error));
    const EVP_CIPHER *kind = key.size == 16   ? evp.EVP_aes_128_ctr()
                             : key.size == 24 ? evp.EVP_aes_192_ctr()
                             : key.size == 32 ? evp.EVP_aes_256_ctr()
                                              : NULL;
    if (!kind || iv.size != 16)
        return FAIL(error, ORCPLAN_ECORRUPT, "the key that it gives is not one of AES");
    if (!(*out = evp.EVP_CIPHER_CTX_new()))
        return FAIL_NO_MEMORY(error);
    return evp.EVP_EncryptInit_ex(*out, kind, NULL, (const uint8_t *)key.data, (const uint8_t *)iv.data)
               ? ORCPLAN_OK
               : FAIL(error, ORCPLAN_EIO, "libcrypto refuses AES");
}

orcplan_status cipher_apply(stream_cipher *self, span bytes, text_buffer *out, orcplan_error *error)
{
    int size;
    if (!ARRAY_RESERVE(out, out->count + bytes.size + 1))
        return FAIL_NO_MEMORY(error);
    if (!evp.EVP_EncryptUpdate(self, (uint8_t *)out->items + out->count, &size, (const uint8_t *)bytes.data,
                               (int)bytes.size))
        return FAIL(error, ORCPLAN_EIO, "libcrypto refuses AES");
    out->count += (size_t)size;
    return ORCPLAN_OK;
}

void cipher_close(stream_cipher *self)
{
    if (self)
        evp.EVP_CIPHER_CTX_free(self);
}
