/* The input is an XML message, in any encoding. It is played, and read as a dictionary's file. */
#include "base/xml/document.h"
#include "bml/sigml/dictionary.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/show.h"
#include "tests/fuzz/support/target.h"

static void check_decoding(BmlBytes bytes) {
    const TextPosition origin = {1, 1};
    Report report = {0};
    BmlBytes text = xml_decode(bytes, origin, &report);
    REQUIRE(!text.data == (report.issues.count > 0));
    if (text.data) {
        REQUIRE(xml_document_length(text) <= text.length);
    }
    check_issues(report.issues.items, report.issues.count);
    free((char *)text.data);
    report_clear(&report);
}

static void check_dictionary(BmlBytes bytes) {
    Dictionary dictionary = {0};
    Report report = {0};
    REQUIRE(dictionary_add(&dictionary, "sign.sigml", bytes, &report) || report.issues.count > 0);
    ARRAY_FOREACH(headword, dictionary.headwords) {
        REQUIRE(dictionary_find(&dictionary, (*headword)->name));
    }
    dictionary_clear(&dictionary);
    report_clear(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Show show = {.is_one_message = true};
    show.rig = show.rig ? show.rig : bml_rig_create_human();
    BmlBytes bytes = {(const char *)data, size};
    check_decoding(bytes);
    check_dictionary(bytes);
    show_play(&show, bytes);
    return 0;
}
