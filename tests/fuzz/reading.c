/* The input is a speech's text, whose length chooses its language and how it arrives. */
#include "base/text.h"
#include "tests/fuzz/support/target.h"
#include "tests/unit/support/streamed_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const langs[] = {"en", "en-GB", "en", "de", "th"};
    const char *bytes = (const char *)data;
    char *text = memory_checked(strndup(bytes, text_valid_length(bytes, size)));
    Delivery delivery = {
        .lang = langs[size % COUNT_OF(langs)],
        .is_urgent = size % 2 == 0,
        .is_transcript = size % 7 == 0,
        .largest_piece = size % 3 == 0 ? 0 : 1 + size / 8,
        .seed = size,
    };
    Parts parts = deliver_text(text, delivery);
    parts_clear(&parts);
    free(text);
    return 0;
}
