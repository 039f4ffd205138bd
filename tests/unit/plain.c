/* The quick JSON reader may decline any text, but what it takes, it must read as the full one does.
 */
#include "bml/json/plain.h"
#include "base/json/syntax.h"
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <string.h>

enum { NESTING = 3 };

static bool are_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* With all that follow them. */
static bool are_same(const cJSON *a, const cJSON *b) {
    if (!a || !b) {
        return a == b;
    }
    return a->type == b->type && a->valuedouble == b->valuedouble &&
           are_same_text(a->string, b->string) && are_same_text(a->valuestring, b->valuestring) &&
           are_same(a->child, b->child) && are_same(a->next, b->next);
}

/* Returns whether the quick reader took it. */
static bool compare(const char *text, size_t length) {
    PlainTree plain = plain_tree_read((BmlBytes){text, length}, NESTING);
    bool is_taken = plain.root != NULL;
    Report report = {0};
    cJSON *full = json_parse((BmlBytes){text, length}, (TextPosition){1, 1}, NESTING, &report);
    EXPECT(!is_taken || are_same(plain.root, full), "they differ on %s", text);
    cJSON_Delete(full);
    report_clear(&report);
    plain_tree_clear(&plain);
    return is_taken;
}

static const char sample[] =
    " {\"a\" : [0, -0.25, 0.1, 123456789.012345, 0.30000000000000004, 1e-7, -2E+400, true, "
    "false],\n"
    "\t\"\": {\"caf\xC3\xA9\": [], \"b\": {}, \"c\": null, \"a\": \"it's // ...\"}}\r\n";

START_TEST(what_programs_write_is_taken) {
    ck_assert(compare(sample, strlen(sample)));
}
END_TEST

START_TEST(the_rest_is_declined) {
    static const char *const texts[] = {"",        "[1,]",  "[[[[]]]]", "\"\\n\"", "\"\xC3\"",
                                        "-",       "1.",    "1e",       "1e5-",    "nul",
                                        "{\"a\"}", "[] []", "\"a",      "{1: 2}",  "[1 2]"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        EXPECT(!compare(texts[i], strlen(texts[i])), "it took %s", texts[i]);
    }
}
END_TEST

START_TEST(the_readers_agree_on_damaged_text) {
    static const char scraps[] = "\"{}[],:-+.e019 \\tn\xC3\xFF\n";
    uint64_t state = 1;
    for (int trial = 0; trial < 5000; trial++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (int i = 0; i <= trial % 2; i++) {
            size_t place = (size_t)(random_share(&state) * (sizeof sample - 1));
            text[place] = scraps[(size_t)(random_share(&state) * sizeof scraps)];
        }
        compare(text, sizeof sample - 1);
    }
}
END_TEST

SUITE("plain", what_programs_write_is_taken, the_rest_is_declined,
      the_readers_agree_on_damaged_text)
