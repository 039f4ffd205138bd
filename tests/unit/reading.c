/* How a voice worker reads a text, and where it cuts it into parts. */
#include "base/clock.h"
#include "base/math/random.h"
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "tests/unit/support/streamed_text.h"
#include "tests/unit/support/suite.h"

typedef const char *const Example[2]; /* as written, and as read, with " / " between parts */

static Example numbers[] = {
    {"From -3.5 to +2, or −10.", "From minus three point five to plus two, or minus ten."},
    {"1,204,000 or 12 000 or .5",
     "one million two hundred four thousand or twelve thousand or point five"},
    {"Agent 007 came 22nd.", "Agent zero zero seven came twenty second."},
    {"Pages 3-7, or 10%–20%.", "Pages three to seven, or ten percent to twenty percent."},
    {"Add ¾, 2 1/2 or 1/3.", "Add three quarters, two and a half or one third."},
    {"9/10, 22/7 and 16:9", "nine out of ten, twenty two over seven and sixteen to nine"},
    {"2*3*4 - 4 = 20", "two times three times four minus four equals twenty"},
    {"x^2 ≥ 10⁻³", "x squared is greater than or equal to ten to the power of minus three"},
    {"2**8 is ~250, 10x more.",
     "two to the power of eight is about two hundred fifty, ten times more."},
    {"It took <5 ms.", "It took less than five milliseconds."},
    {"GPT-4 on MP3s, v2.10.1", "GPT four on MP three s, version two point ten point one"},
    {"Call (555) 010-4477.", "Call five five five, zero one zero, four four seven seven."},
    {"Henry VIII, World War II", "Henry the eighth, World War two"},
    {"twenty-five or 25", "twenty five or twenty five"},
};

static Example amounts[] = {
    {"$1, $0.50 or $3.05", "one dollar, fifty cents or three dollars and five cents"},
    {"€4,50, 7 € or 50p", "four euros fifty, seven euros or fifty pence"},
    {"a $5 bill, £1.5bn", "a five dollar bill, one point five billion pounds"},
    {"$5–10 million/year", "five to ten million dollars per year"},
    {"CHF 30 or 1 USD, TOP 10", "thirty Swiss francs or one US dollar, TOP ten"},
    {"1 km at 60 km/h", "one kilometre at sixty kilometres per hour"},
    {"9.8 m/s² in 2 ft³", "nine point eight metres per second squared in two cubic feet"},
    {"A 5-kg bag, 5 in all, 1°F", "A five kilogram bag, five in all, one degree Fahrenheit"},
    {"5'10\" in 2h 30m", "five foot ten in two hours thirty minutes"},
};

static Example dates[] = {
    {"In 1905, the 1990s, the '80s", "In nineteen oh five, the nineteen nineties, the eighties"},
    {"2048 bytes", "two thousand forty eight bytes"},
    {"On 2024-03-05.", "On March fifth, twenty twenty four."},
    {"By Jan. 3rd, 2001.", "By January third, two thousand one."},
    {"On 5 May 1999, June 5–7", "On the fifth of May nineteen ninety nine, June fifth to seventh"},
    {"At 3:00, 14:05 or 9am-5.30 p.m. Then go.",
     "At three o'clock, fourteen oh five or nine a.m. to five thirty p.m. / Then go."},
};

static Example prose[] = {
    {"Well, \"it's\" a well-known café (isn't it?)",
     "Well, \"it's\" a well-known café (isn't it?)"},
    {"“It’s fine…” she said—twice.", "\"It's fine...\" she said, twice."},
    {"Dr. J. K. Lee lives on Main St. now. Yes.",
     "Doctor J. K. Lee lives on Main Street now. / Yes."},
    {"Tea, e.g. blend No. 5, etc. It is in the U.S. Army.",
     "Tea, for example blend number five, et cetera. / It is in the U.S. Army."},
    {"No. So am I. Go!", "No. / So am I. / Go!"},
    {"Caf&eacute; &amp; &#36;5 🎉 <b>now</b><br>C++", "Café and five dollars now C plus plus"},
    {"See https://me:pw@www.example.org/a?b=1, or ann.lee@x.io.",
     "See example dot org, or ann dot lee at x dot io."},
};

static Example markdown[] = {
    {"# Title\nSome **bold, _new_** ~~old~~ text.", "Title / Some bold, new old text."},
    {"Steps:\n\n3. Mix\n4) Bake\n   - well\n\n> Enjoy",
     "Steps: / three. Mix / four. Bake / well / Enjoy"},
    {"- [x] tea\n- [ ] cake", "Done, tea / To do, cake"},
    {"42.", "forty two."},
    {"| Name | Age |\n|---|:-:|\n| Ann | 30 |\n\nEnd", "Name, Age / Ann, thirty / End"},
    {"![A cat](c.png) and [Hi. You!](http://a.b \"x, y\") [go][1][^2].\n\n[1]: http://c.d",
     "A cat and Hi. You! / go."},
    {"Use `parseHTTPHeader`, `a_b.c`, `ls -l` or `;`.",
     "Use parse HTTP Header, a b dot c, ls dash l or semicolon."},
    {"Run:\n```sh\nmake. Now, 1.\n\n# all\n```\nDone.", "Run: / Done."},
    {"Roses are red\r\nViolets are blue\r\nand so on.\r\n\r\nEnd",
     "Roses are red / Violets are blue and so on. / End"},
    {BYTE_ORDER_MARK "# Title", "Title"},
};

static const struct {
    Example *examples;
    size_t count;
} tables[] = {{numbers, COUNT_OF(numbers)},
              {amounts, COUNT_OF(amounts)},
              {dates, COUNT_OF(dates)},
              {prose, COUNT_OF(prose)},
              {markdown, COUNT_OF(markdown)}};

static char *read_as(const char *text, Delivery delivery, const char *between) {
    Parts parts = deliver_text(text, delivery);
    char *read = parts_text(&parts, between);
    parts_clear(&parts);
    return read;
}

static void expect_reading(const char *text, Delivery delivery, const char *expected) {
    char *read = read_as(text, delivery, " / ");
    EXPECT(strcmp(read, expected) == 0, "%.300s\nis read as: %.900s\n       not: %s", text, read,
           expected);
    free(read);
}

/* The words without their punctuation, which a part's end may change. Outside English, a stall
 * after the dot of "a.b" also parts it. */
static char *bare_words(const char *text, Delivery delivery) {
    char *words = read_as(text, delivery, " ");
    char *out = words;
    for (const char *at = words; *at; at++) {
        *out = *at;
        out += !is_one_of(*at, ".,;:!?\"'()") && (*at != ' ' || !delivery.lang);
    }
    *out = '\0';
    return words;
}

static void expect_same_words(const char *text, const char *other, Delivery delivery) {
    char *whole = bare_words(text, (Delivery){.lang = delivery.lang});
    char *read = bare_words(other, delivery);
    size_t same = 0;
    while (whole[same] && whole[same] == read[same]) {
        same++;
    }
    size_t from = same > 40 ? same - 40 : 0;
    EXPECT(whole[same] == read[same], "seed %d: %.1500s\nhas: %.100s\nand: %.100s",
           (int)delivery.seed, text, whole + from, read + from);
    free(whole);
    free(read);
}

static char *repeated(const char *before, const char *text, int count, const char *after) {
    TextStream stream;
    FILE *file = text_stream_open(&stream);
    fputs(before, file);
    for (int i = 0; i < count; i++) {
        fputs(text, file);
    }
    fputs(after, file);
    return text_stream_close(&stream);
}

START_TEST(each_kind_is_read_as_a_person_would) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (size_t j = 0; j < tables[i].count; j++) {
            expect_reading(tables[i].examples[j][0], (Delivery){0}, tables[i].examples[j][1]);
        }
    }
    expect_reading("1,204", (Delivery){.lang = "en-GB"}, "one thousand two hundred and four");
    expect_reading("3/5/2024", (Delivery){.lang = "en-US"}, "March fifth, twenty twenty four");
    expect_reading("3/5/2024", (Delivery){.lang = "en-GB"}, "the third of May twenty twenty four");
}
END_TEST

START_TEST(the_shared_readings_match) {
    FILE *file = fopen(SHARED_FOLDER "/speech/readings.tsv", "r");
    if (!file) {
        puts("skipped: ../shared/speech/readings.tsv is absent");
        return;
    }
    char line[1024];
    int count = 0;
    for (; fgets(line, sizeof line, file); count++) {
        char *rest = line;
        const char *written = strsep(&rest, "\t");
        const char *spoken = strsep(&rest, "\t");
        if (count > 0) {
            expect_same_words(written, spoken, (Delivery){0});
        }
    }
    fclose(file);
    ck_assert_int_gt(count, 1);
}
END_TEST

START_TEST(other_languages_keep_digits_and_symbols) {
    expect_reading(
        "Dr. Müller zahlt z. B. **3,50 €** am 3. Mai. Es sind -5 °C &amp; [mehr](http://a.b).",
        (Delivery){.lang = "de"},
        "Dr. Müller zahlt z. B. 3,50 € am 3. Mai. / Es sind -5 °C & mehr.");
    expect_reading("天気がいいです。「明日」は3時に、iPhoneを買う！", (Delivery){.lang = "ja"},
                   "天気がいいです。 / 「明日」は3時に、iPhoneを買う！");

    Parts parts = deliver_text("วันนี้อากาศดีมาก", (Delivery){.lang = "th"});
    const SpokenWord *weather = &parts.items[0].words.items[2];
    ck_assert_str_eq(weather->text, "อากาศ");
    ck_assert(weather->is_joined && !parts.items[0].words.items[0].is_joined);
    ck_assert_uint_eq(weather->written, 6);
    parts_clear(&parts);
}
END_TEST

START_TEST(spoken_words_name_their_written_words) {
    static const size_t written[] = {0, 1, 2, 2, 3, 4, 4};
    Parts parts =
        deliver_text("**Pay** [me](http://a.b) 25 ✨ now. 1st!x", (Delivery){.is_transcript = true});
    ck_assert_uint_eq(parts.count, 1);
    ck_assert_uint_eq(parts.items[0].words.count, COUNT_OF(written));
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        ck_assert_uint_eq(parts.items[0].words.items[i].written, written[i]);
    }
    parts_clear(&parts);
}
END_TEST

static void expect_warnings(const char *text, size_t count, const char *quoted) {
    Parts parts = deliver_text(text, (Delivery){.largest_piece = 50});
    size_t found = 0;
    bool is_quoted = count == 0;
    ARRAY_FOREACH(part, parts) {
        ARRAY_FOREACH(warning, part->warnings) {
            found++;
            is_quoted |= strstr(*warning, quoted) != NULL;
        }
    }
    EXPECT(found == count && is_quoted, "%.80s has %zu warnings", text, found);
    parts_clear(&parts);
}

START_TEST(what_is_not_spoken_gets_a_warning) {
    expect_warnings("Fine 🎉👍🏽 <i>really</i>.", 0, "");
    expect_warnings("One. A ⨂ B. Three.", 1, "\"⨂\"");
    expect_warnings("It is da39a3ee5e6b4b0d3255bfef95601890afd80709.", 1, "\"da39a3ee5e6b4b");
    expect_warnings("3.14159265358979323846264338", 1, "\"264338\"");
    expect_warnings("a ⨂ ⨁ ⨂ ⨁ ⨂ ⨁ ⨂ ⨁ b", 5, "more of this");
    char *code =
        repeated("1. Run:\n   ```sh\n", "   make. Now, all\n\n", 600, "   ```\n2. Pay $5 million.");
    expect_warnings(code, 1, "```sh");
    expect_reading(code, (Delivery){.largest_piece = 200},
                   "one. Run: / two. Pay five million dollars.");
    free(code);
}
END_TEST

START_TEST(a_part_is_taken_as_soon_as_nothing_can_change_it) {
    static Example urgent[] = {
        {"Well,", "Well,"},      {"Hello there. How", "Hello there."},
        {"**Yes!", "Yes!"},      {"It is 42. ", "It is forty two."},
        {"# Title\n", "Title"},  {"- one\n- tw", "one"},
        {"It is not yet ", ""},  {"It is 3.", ""},
        {"On March 5, ", ""},    {"Ask Dr. ", ""},
        {"Ask J. ", ""},         {"1. ", ""},
        {"See [this, and ", ""}, {"See [it](http://a.b/c?", ""},
        {"See https:", ""},      {"See http://a.b/c?", ""},
        {"Use `a, b, ", ""},     {"Tom &amp;", ""},
    };
    for (size_t i = 0; i < COUNT_OF(urgent); i++) {
        expect_reading(urgent[i][0], (Delivery){.is_urgent = true, .is_open = true}, urgent[i][1]);
    }
    expect_reading("Well, it is not yet ", (Delivery){.is_open = true}, "");
}
END_TEST

START_TEST(long_sentences_are_cut_and_urgent_ones_sooner) {
    const char *text = "Well, the night train that we meant to take from the coast had left the "
                       "station a good while earlier, so we walked.";
    expect_reading(text, (Delivery){0},
                   "Well, the night train that we meant to take from the coast had left the "
                   "station a good while earlier, / so we walked.");
    expect_reading(text, (Delivery){.is_urgent = true},
                   "Well, / the night train that we meant to take / from the coast had left the "
                   "station a good while earlier, / so we walked.");

    char *endless = repeated("", "pay £2 million then ", 40, "");
    Parts parts = deliver_text(endless, (Delivery){.is_open = true, .largest_piece = 9});
    ck_assert_uint_ge(parts.count, 4);
    ARRAY_FOREACH(part, parts) {
        ck_assert_str_eq(part->words.items[part->words.count - 1].text, "then");
        ck_assert_int_eq(part->pause, 0);
    }
    parts_clear(&parts);
    free(endless);
}
END_TEST

START_TEST(pauses_grow_from_clause_to_paragraph) {
    Parts parts = deliver_text("First of all, this is the start of a sentence. Next.\n\nEnd",
                               (Delivery){.is_urgent = true});
    const Reading *part = parts.items;
    ck_assert(parts.count == 4 && part[0].pause >= MILLISECONDS(100));
    ck_assert(part[0].pause < part[1].pause && part[1].pause < part[2].pause);
    parts_clear(&parts);
}
END_TEST

static char *random_text(uint64_t seed) {
    static const char *const joints[] = {" ", " and ", ", ", ". ", "\n", "\n\n", "\n- ", ": "};
    TextStream stream;
    FILE *file = text_stream_open(&stream);
    for (uint64_t i = 0, bits = hash_mix(seed); i < 5; i++, bits = hash_mix(bits)) {
        size_t table = bits % COUNT_OF(tables);
        const char *edge = tables[table].examples == markdown ? "\n\n" : "";
        fprintf(file, "%s%s%s%s", edge,
                tables[table].examples[(bits >> 8) % tables[table].count][0], edge,
                *edge ? "" : joints[(bits >> 24) % COUNT_OF(joints)]);
    }
    return text_stream_close(&stream);
}

START_TEST(the_words_are_the_same_however_a_text_arrives) {
    const char *wanted = getenv("SHOWS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 60;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        char *text = random_text(seed);
        Delivery delivery = {.lang = seed % 5 == 0 ? "de" : NULL,
                             .is_urgent = seed % 4 != 0,
                             .largest_piece = seed % 3 == 0 ? 12 : 1,
                             .seed = seed};
        expect_same_words(text, text, delivery);
        expect_same_words(text, text,
                          (Delivery){delivery.lang, .is_transcript = true, .seed = seed});
        free(text);
    }
}
END_TEST

START_TEST(the_end_of_hostile_markdown_is_reached) {
    static const char *const pieces[] = {"[a ",  "*a ", "> ", "1. ", "<a ",
                                         "[a](", "|a",  "9",  "&a",  "%"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        char *text = repeated("", pieces[i], 1500, "\n\nThe end.");
        char *read = read_as(text, (Delivery){0}, " ");
        EXPECT(strstr(read, "The end."), "after %s", pieces[i]);
        free(read);
        free(text);
    }
}
END_TEST

SUITE("reading", each_kind_is_read_as_a_person_would, the_shared_readings_match,
      other_languages_keep_digits_and_symbols, spoken_words_name_their_written_words,
      what_is_not_spoken_gets_a_warning, a_part_is_taken_as_soon_as_nothing_can_change_it,
      long_sentences_are_cut_and_urgent_ones_sooner, pauses_grow_from_clause_to_paragraph,
      the_words_are_the_same_however_a_text_arrives, the_end_of_hostile_markdown_is_reached)
