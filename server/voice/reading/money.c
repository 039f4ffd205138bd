/* Amounts of money, whose currency is said last wherever it is written. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/numbers.h"
#include "server/voice/reading/rules.h"

#include <unicode/ucurr.h>
#include <unicode/ustring.h>

enum { CODE_BYTES = 3, MAX_NAME_BYTES = 64 };

typedef struct {
    const char *symbol;
    const char *one, *many;   /* NULL for ICU's names of `code` */
    const char *cent, *cents; /* NULL if its hundredths are read as decimals */
    char code[CODE_BYTES + 1];
} Currency;

static const Currency currencies[] = {
    {"$", "dollar", "dollars", "cent", "cents", ""},
    {"£", "pound", "pounds", "penny", "pence", ""},
    {"€", "euro", "euros", "cent", "cents", ""},
    {"¥", "yen", "yen", .code = ""},
    {"￥", "yen", "yen", .code = ""},
    {"₹", "rupee", "rupees", "paisa", "paise", ""},
    {"₩", "won", "won", .code = ""},
    {"₽", "rouble", "roubles", .code = ""},
    {"₿", "bitcoin", "bitcoin", .code = ""},
    {"¢", "cent", "cents", .code = ""},
    {"US$", .code = "USD"},
    {"A$", .code = "AUD"},
    {"AU$", .code = "AUD"},
    {"C$", .code = "CAD"},
    {"CA$", .code = "CAD"},
    {"NZ$", .code = "NZD"},
    {"HK$", .code = "HKD"},
    {"S$", .code = "SGD"},
    {"R$", .code = "BRL"},
    {"₺", .code = "TRY"},
    {"₴", .code = "UAH"},
    {"₪", .code = "ILS"},
    {"₫", .code = "VND"},
    {"₦", .code = "NGN"},
    {"₱", .code = "PHP"},
    {"฿", .code = "THB"},
};

/* Not all of ISO 4217, which would make money of "TOP 10" and "PHP 8". */
static const char codes[] = "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD INR KRW SEK NOK DKK PLN "
                            "CZK HUF RUB UAH BRL MXN ARS CLP ZAR NGN KES EGP AED ILS THB VND IDR "
                            "MYR PKR TWD";

/* The end of the symbol or the code at `at`, or NULL. */
static const char *parse_currency(const char *at, Currency *currency) {
    for (size_t i = 0; i < COUNT_OF(currencies); i++) {
        if (after_prefix(at, currencies[i].symbol)) {
            *currency = currencies[i];
            return at + strlen(currency->symbol);
        }
    }
    if (!is_upper(at) || !is_upper(at + 1) || !is_upper(at + 2) || !word_is_in(at, codes)) {
        return NULL;
    }
    *currency = (Currency){0};
    memcpy(currency->code, at, CODE_BYTES);
    return at + CODE_BYTES;
}

static void say_currency(Reader *reader, const char *at, const Currency *currency, bool is_one) {
    if (currency->one) {
        say(reader, at, is_one ? currency->one : currency->many);
        return;
    }
    UErrorCode error = U_ZERO_ERROR;
    UChar code[CODE_BYTES + 1];
    int32_t length = 0;
    const UChar *name = ucurr_getPluralName(u_uastrcpy(code, currency->code), "en", &(UBool){0},
                                            is_one ? "one" : "other", &length, &error);
    char words[MAX_NAME_BYTES] = "";
    u_strToUTF8(words, sizeof words - 1, NULL, name, length, &error);
    say(reader, at, words);
}

typedef struct {
    Number number;
    const char *scale; /* such as "million", or "" */
    const char *end;
} Amount;

/* A scale of one letter must touch the number. */
static bool parse_amount(const char *at, Amount *amount) {
    static const char *const scales[][2] = {{"thousand k", "thousand"},
                                            {"million m mn mm mln", "million"},
                                            {"billion b bn bln", "billion"},
                                            {"trillion t tn trn", "trillion"},
                                            {"lakh", "lakh"},
                                            {"crore", "crore"}};
    if (!number_parse(at, &amount->number)) {
        return false;
    }
    Number *number = &amount->number;
    if (number_is_plain(number) && *number->end == ',' &&
        digits_value(number->end + 1, 2, 2) != NONE) {
        number->decimals = number->end + 1; /* "€4,50" */
        number->end = digits_end(number->decimals);
    }
    amount->scale = "";
    amount->end = amount->number.end;
    const char *word = amount->end + is_one_of(*amount->end, " -");
    bool is_letter_apart = word > amount->end && letters_end(word) == word + 1;
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        if (word_is_in(word, scales[i][0]) && !is_letter_apart) {
            amount->scale = scales[i][1];
            amount->end = letters_end(word);
        }
    }
    return true;
}

static void say_amount(Reader *reader, const Amount *amount) {
    say_number(reader, &amount->number);
    say(reader, amount->end - 1, amount->scale);
}

/* "three pounds twenty", "three pounds and five pence" or "fifty pence". */
static void say_with_cents(Reader *reader, const Number *number, const Currency *currency) {
    const char *at = number->start;
    int cents = digits_value(number->decimals, 2, 2);
    if (number->whole > 0 || cents == 0) {
        say_integer(reader, at, number->whole, CARDINAL);
        say_currency(reader, at, currency, number->whole == 1);
    }
    if (cents > 0) {
        say(reader, at, number->whole > 0 && cents < 10 ? "and" : "");
        say_integer(reader, at, cents, CARDINAL);
    }
    if (cents > 0 && (number->whole == 0 || cents < 10)) {
        say(reader, at, cents == 1 ? currency->cent : currency->cents);
    }
}

/* Reads the " to ten" of "$5–10" or "$5-$10", and returns whether it was there. */
static bool read_upper_bound(Reader *reader, Amount *amount) {
    if (!character_is_in(amount->end, "-–~")) {
        return false;
    }
    const char *at = amount->end + character_length(amount->end);
    const char *symbol_end = parse_currency(at, &(Currency){0});
    Amount upper;
    if (!parse_amount(symbol_end ? symbol_end : at, &upper)) {
        return false;
    }
    say_amount(reader, amount);
    say(reader, amount->end, "to");
    *amount = upper;
    return true;
}

/* A currency that is named twice, as in "$5 USD" or "$5 million dollars", is said once. */
static const char *parse_second_name(const char *at, Currency *currency) {
    if (*at != ' ') {
        return at;
    }
    const char *end = currency->many ? after_word(at + 1, currency->many) : NULL;
    bool is_code = is_upper(at + 1) && letters_end(at + 1) == at + 1 + CODE_BYTES;
    if (!end && is_code && !is_digit(*skip_space(at + 1 + CODE_BYTES))) {
        end = parse_currency(at + 1, currency);
    }
    return end ? end : at;
}

bool begins_amount(const char *at) {
    const char *symbol_end = parse_currency(at, &(Currency){0});
    return number_parse(symbol_end ? symbol_end : at, &(Number){0});
}

const char *read_money(Reader *reader, const char *at) {
    Currency currency;
    Amount amount;
    const char *end = parse_currency(at, &currency);
    bool is_range = false;
    if (end) {
        bool is_negative = character_is_in(end, "-−");
        if (!parse_amount(is_negative ? end + character_length(end) : skip_space(end), &amount)) {
            return NULL;
        }
        say(reader, at, is_negative ? "minus" : "");
        is_range = read_upper_bound(reader, &amount);
        end = parse_second_name(amount.end, &currency);
    } else {
        end = parse_amount(at, &amount) ? parse_currency(skip_space(amount.end), &currency) : NULL;
        if (!end || is_letter_or_digit(end)) {
            return NULL;
        }
    }
    const Number *number = &amount.number;
    bool has_cents = currency.cent && number->decimals && number->whole != NONE &&
                     digits_value(number->decimals, 2, 2) != NONE;
    if (has_cents && !is_range && !*amount.scale) {
        say_with_cents(reader, number, &currency);
    } else {
        bool is_adjective = at[-1] == ' ' && word_is_in(previous_word(at), "a an");
        say_amount(reader, &amount);
        say_currency(reader, end - 1, &currency,
                     is_adjective || (number_is_singular(number) && !*amount.scale));
    }
    const char *rate_end = read_per(reader, end);
    return rate_end ? rate_end : end;
}
