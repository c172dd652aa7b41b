/* cmocka, with the headers that it needs before it, and what the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "orcplan/orcplan.h"

enum { EXIT_SKIPPED = 77 };

/* Fails with the error's own message. */
#define assert_ok(call, error)                          \
    do {                                                \
        if ((call) != ORCPLAN_OK)                       \
            fail_msg("%s: %s", #call, (error).message); \
    } while (0)

/* Runs `function` once for each row of `rows`, under the row's `name`, with the row as its state. */
#define RUN_ROWS(rows, function)                                                           \
    __extension__({                                                                        \
        struct CMUnitTest row_tests[sizeof(rows) / sizeof *(rows)];                        \
        for (size_t row = 0; row < sizeof(rows) / sizeof *(rows); row++)                   \
            row_tests[row] = (struct CMUnitTest){ .name = (rows)[row].name,                \
                                                  .test_func = (function),                 \
                                                  .initial_state = (void *)&(rows)[row] }; \
        cmocka_run_group_tests_name(#rows, row_tests, NULL, NULL);                         \
    })
