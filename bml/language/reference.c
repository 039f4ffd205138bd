#include "bml/language/reference.h"

#include "base/vocabulary.h"
#include "bml/language/limits.h"

#include <ctype.h>

static char *trimmed(const char *text, size_t length) {
    char *piece = memory_checked(strndup(text, length));
    Token token = token_of(piece);
    memmove(piece, token.text, token.length);
    piece[token.length] = '\0';
    return piece;
}

/* Digits with a point, read without strtod, which follows the locale. */
static bool read_seconds(Token token, double *seconds) {
    double step = 0; /* the place value of the last digit after the point */
    bool has_digit = false;
    *seconds = 0;
    for (const char *letter = token.text; letter < token.text + token.length; letter++) {
        if (*letter == '.' && step == 0) {
            step = 1;
        } else if (isdigit((unsigned char)*letter)) {
            has_digit = true;
            step /= 10;
            *seconds =
                step > 0 ? *seconds + step * (*letter - '0') : *seconds * 10 + (*letter - '0');
        } else {
            return false;
        }
    }
    return has_digit && *seconds <= MAX_SYNC_SECONDS;
}

static void read_point(const char *text, Reference *reference) {
    const char *sign = text + strlen(text);
    while (sign > text && *sign != '+' && *sign != '-') {
        sign--;
    }
    double seconds = 0;
    bool has_offset = sign > text && read_seconds(token_of(sign + 1), &seconds);
    reference->whole_point = trimmed(text, strlen(text));
    reference->point = trimmed(text, has_offset ? (size_t)(sign - text) : strlen(text));
    reference->offset = has_offset ? time_from_seconds(*sign == '-' ? -seconds : seconds) : 0;
}

bool reference_read(const char *text, Reference *reference) {
    const size_t longest = 4 * (size_t)MAX_ID_BYTES;
    const char *last = strrchr(text, ':');
    *reference = (Reference){0};
    if (!last || strlen(text) > longest) {
        return false;
    }
    const char *middle = memrchr(text, ':', (size_t)(last - text));
    const char *behaviour = middle ? middle + 1 : text;
    reference->text = trimmed(text, strlen(text));
    reference->block = middle ? trimmed(text, (size_t)(middle - text)) : NULL;
    reference->behaviour = trimmed(behaviour, (size_t)(last - behaviour));
    read_point(last + 1, reference);
    if (!*reference->behaviour || !*reference->point || (middle && !*reference->block)) {
        reference_clear(reference);
    }
    return reference->text != NULL;
}

void reference_clear(Reference *reference) {
    free(reference->text);
    free(reference->block);
    free(reference->behaviour);
    free(reference->point);
    free(reference->whole_point);
    *reference = (Reference){0};
}

void pins_clear(Pins *pins) {
    ARRAY_FOREACH(pin, *pins) {
        reference_clear(&pin->reference);
        free(pin->place);
    }
    ARRAY_CLEAR(*pins);
}

size_t pins_bytes(const Pins *pins) {
    size_t bytes = pins->capacity * sizeof(Pin);
    ARRAY_FOREACH(pin, *pins) {
        bytes += strlen(pin->place) + (pin->reference.text ? 3 * strlen(pin->reference.text) : 0);
    }
    return bytes;
}
