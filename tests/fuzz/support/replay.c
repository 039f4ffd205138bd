/* Stands in for libFuzzer in an ordinary build: runs a target on the file on standard input. */
#include "tests/fuzz/support/target.h"

enum { LARGEST_INPUT_BYTES = 1 << 20 };

int main(void) {
    static uint8_t input[LARGEST_INPUT_BYTES];
    return LLVMFuzzerTestOneInput(input, fread(input, 1, sizeof input, stdin));
}
