/* Each test program is one Check suite, and each test gets a fresh character (see player.h). */
#pragma once

#include "tests/unit/support/player.h"

#include <check.h>

int suite_run(const char *name, const TTest *const *tests, size_t count);

#define SUITE(name, ...)                                                                           \
    int main(void) {                                                                               \
        const TTest *const tests[] = {__VA_ARGS__};                                                \
        return suite_run(name, tests, COUNT_OF(tests));                                            \
    }

/* Unlike Check's own, these pass no message to the parent process when all is well, which makes
 * them cheap enough for every frame. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))

#define EXPECT_BETWEEN(value, low, high)                                                           \
    EXPECT((value) >= (low) && (value) <= (high), "%s is %g, outside %g to %g, %s", #value,        \
           (double)(value), (double)(low), (double)(high), player_context())

#define EXPECT_NEAR(value, expected, tolerance)                                                    \
    EXPECT_BETWEEN(value, (expected) - (tolerance), (expected) + (tolerance))
