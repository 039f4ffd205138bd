/* Prints the property tests' random shows, whose blocks cut across each other as no lone example's
 * do. Each is a line: an array of its messages. */
#include "tests/unit/support/random_show.h"

#include <stdio.h>

enum { SHOW_COUNT = 100 };

int main(void) {
    static Show show;
    for (uint64_t seed = 1; seed <= SHOW_COUNT; seed++) {
        show_invent(&show, seed, true);
        for (int i = 0; i < SHOW_MESSAGES; i++) {
            const char *members = show.messages[i].text + 1;
            printf("%c{\"at\":%.3f,%s", i ? ',' : '[', show.messages[i].arrival, members);
        }
        puts("]");
    }
    return 0;
}
