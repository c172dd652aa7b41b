/*
 * Shared libraries that are loaded on first use. With all that they bring, those of remote access take longer
 * to load than a small local table takes to plan, and a machine that plans only local tables need not have
 * them.
 */
#pragma once

#include <stdbool.h>

#include "base/error.h"

enum { MAX_LIBRARY_NAMES = 3 };

/* The last is RHEL 7's. */
#define LIBCRYPTO_NAMES "libcrypto.so.3", "libcrypto.so.1.1", "libcrypto.so.10"

typedef struct {
    const char *name;
    void *pointer; /* to a function pointer */
} library_symbol;

typedef struct {
    const char *names[MAX_LIBRARY_NAMES]; /* tried in turn */
    const library_symbol *symbols;
    size_t count;
    bool (*start)(void); /* once, after loading; may be NULL */
    bool is_loaded;
} library;

/* Sets the library's function pointers, unless that was done. `purpose` ends "... is needed for". */
orcplan_status library_load(library *self, const char *purpose, orcplan_error *error);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name */
#define FUNCTION_POINTER(name) __typeof__(name) *name;
