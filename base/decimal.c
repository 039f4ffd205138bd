#include "base/decimal.h"

#include <assert.h>

static char *write_whole(char *out, int64_t whole) {
    if (whole >= 10) {
        out = write_whole(out, whole / 10);
    }
    *out++ = (char)('0' + whole % 10);
    return out;
}

char *write_fixed(char *out, int64_t count, int64_t one) {
    assert(one > 0 && count > INT64_MIN);
    if (count < 0) {
        *out++ = '-';
        count = -count;
    }
    out = write_whole(out, count / one);
    count %= one;
    if (count > 0) {
        *out++ = '.';
    }
    for (int64_t place = one / 10; count > 0; count %= place, place /= 10) {
        *out++ = (char)('0' + count / place);
    }
    return out;
}
