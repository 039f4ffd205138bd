#include "tests/unit/support/suite.h"

int suite_run(const char *name, const TTest *const *tests, size_t count) {
    TCase *all = tcase_create(name);
    tcase_add_checked_fixture(all, player_reset, player_clear);
    tcase_set_timeout(all, 0);
    for (size_t i = 0; i < count; i++) {
        tcase_add_test(all, tests[i]);
    }
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
