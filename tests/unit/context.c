/* What an embedder gets through a BmlContext, by the public header alone. */
#include "libbml.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 1024 };

static BmlContext *context;
static BmlRig *human;
static BmlCharacter *character;

static void set_up(void) {
    context = bml_context_create(NULL);
    human = bml_rig_create_human();
    character = bml_character_create(human, (BmlOptions){.no_idle = true});
}

static void tear_down(void) {
    bml_character_destroy(character);
    bml_rig_destroy(human);
    bml_context_destroy(context);
}

/* Single quotes stand for double ones. */
static BmlMessage *parse_here(const char *text) {
    char json[MAX_TEXT_BYTES];
    snprintf(json, sizeof json, "%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return bml_context_parse(context, json, strlen(json));
}

static BmlReceipt perform_here(const char *text) {
    BmlMessage *message = parse_here(text);
    BmlReceipt receipt = bml_character_perform(character, message, 0);
    bml_message_destroy(message);
    return receipt;
}

static const char *first_issue(void) {
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(character, &count);
    return count ? issues->message : "";
}

/* What is reported in the first minute, as "SYNC@MILLISECONDS", with "!" if it was interrupted. */
static const char *progress_text(void) {
    static char text[MAX_TEXT_BYTES];
    char *out = text;
    *out = '\0';
    for (BmlProgress next; bml_character_advance(character, 60 * BML_SECOND, &next);) {
        out += sprintf(out, "%s@%d%s ", next.sync, (int)(next.time / BML_MILLISECOND),
                       next.interrupted ? "!" : "");
    }
    return text;
}

START_TEST(an_added_gesture_plays_by_name_and_replaces_a_built_in_one) {
    set_up();
    BmlMessage *gesture = parse_here("{'type':'head','lexeme':'NOD','end':7}");
    ck_assert(bml_context_add_gesture(context, "AGREE", gesture));
    ck_assert(bml_context_add_gesture(context, "wave", gesture));
    bml_message_destroy(gesture);
    ck_assert_int_eq(perform_here("{'type':'gesture','lexeme':'agree'}").end, 7 * BML_SECOND);
    ck_assert_int_eq(perform_here("{'type':'gesture','lexeme':'WAVE'}").end, 7 * BML_SECOND);

    int waves = 0;
    size_t count = 0;
    for (; bml_context_gesture_name(context, count); count++) {
        waves += strcasecmp(bml_context_gesture_name(context, count), "WAVE") == 0;
    }
    ck_assert_int_eq(waves, 1);
    ck_assert_str_eq(bml_context_gesture_name(context, count - 1), "AGREE");
    tear_down();
}
END_TEST

START_TEST(what_cannot_be_added_says_why) {
    set_up();
    size_t count = 0;
    const char *texts[] = {"{'type':'faceShift','emotion':'FEAR'}", "{'type':'stop'}", "{"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        BmlMessage *message = parse_here(texts[i]);
        ck_assert(!bml_context_add_gesture(context, "BAD", message));
        ck_assert_ptr_nonnull(strstr(bml_context_issues(context, &count)->message, "a gesture "));
        bml_message_destroy(message);
    }
    ck_assert(!bml_context_add_signs(context, "BAD.sigml", (BmlBytes){"<sigml>", 7}));
    ck_assert_ptr_nonnull(strstr(bml_context_issues(context, &count)->path, "line 1"));
    ck_assert_ptr_null(bml_context_check_signs(context, 0));
    tear_down();
}
END_TEST

START_TEST(a_message_of_signs_outlives_its_context) {
    set_up();
    const char sigml[] =
        "<sigml><hamgestural_sign gloss='UP'><sign_manual>"
        "<handconfig handshape='finger2' extfidir='u' palmor='d'/>"
        "<location_bodyarm location='chest'/></sign_manual></hamgestural_sign></sigml>";
    ck_assert(bml_context_add_signs(context, "words.sigml", (BmlBytes){sigml, strlen(sigml)}));
    ck_assert_str_eq(bml_context_check_signs(context, 0), "words.sigml");
    BmlMessage *message = parse_here("{'type':'sign','gloss':['up','words']}");
    bml_context_destroy(context);
    context = NULL;
    ck_assert_int_eq(bml_character_perform(character, message, 0).outcome, BML_ACCEPTED);
    bml_message_destroy(message);
    const char *reported = progress_text();
    ck_assert(strstr(reported, " up@0 ") && strstr(reported, " words@"));
    tear_down();
}
END_TEST

START_TEST(a_servers_messages_are_valid_and_ignored) {
    set_up();
    const char *types[] = {"subscribe", "unsubscribe", "ack", "avatar", "list", "ping", "query"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        char text[MAX_TEXT_BYTES];
        snprintf(text, sizeof text, "{\"type\":\"%s\",\"id\":\"a\",\"tag\":\"b\",\"seq\":1}",
                 types[i]);
        BmlMessage *message = bml_message_parse(text, strlen(text));
        ck_assert(bml_message_is_valid(message));
        BmlEnvelope envelope = bml_message_envelope(message);
        ck_assert_str_eq(envelope.type, types[i]);
        ck_assert_str_eq(envelope.id, "a");
        ck_assert_str_eq(envelope.tag, "\"b\"");
        ck_assert_int_eq(bml_character_perform(character, message, 0).outcome, BML_IGNORED);
        bml_message_destroy(message);
    }
    tear_down();
}
END_TEST

/* ---- Synthesizers ---- */

static const char speech[] = "{'type':'behaviours','data':[{'type':'speech','id':'s','reportWords':"
                             "true,'say':'One two. Three four.'}]}";
static const char spoken[] = "start@0 start@0 one@0 two@5 three@10 four@15 end@20 end@20 ";

static bool is_last_sentence(const BmlVoiceRequest *request) {
    return request->word_count == 2;
}

/* 10 ms of audio with two words. `user` counts the sentences that it may still make. */
static BmlMessage *synthesize(void *user, const BmlVoiceRequest *request, char **failure) {
    (void)failure;
    ck_assert_str_eq(request->text + request->start,
                     is_last_sentence(request) ? " Three four." : "One two. Three four.");
    ck_assert_uint_eq(request->word_ends[1], is_last_sentence(request) ? 20 : 8);
    int *allowed = user;
    if (allowed && (*allowed)-- <= 0) {
        return NULL;
    }
    char text[MAX_TEXT_BYTES];
    char audio[] = "gICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"
                   "AgICAgICAgICAgICAgICAgICAgIA=";
    snprintf(text, sizeof text,
             "{'type':'chunk','relative':true,'sampleRate':8000,'encoding':'u8','audio':'%s','"
             "words':[{'value':'a',"
             "'start':0},{'value':'b','start':0.005}]}",
             audio);
    return parse_here(text);
}

START_TEST(a_speech_is_the_same_whichever_sentences_are_left_for_later) {
    for (int at_once = 0; at_once <= 2; at_once++) {
        set_up();
        int allowed = at_once;
        bml_context_set_synthesizer(context, synthesize, &allowed);
        ck_assert_int_eq(perform_here(speech).end, at_once == 2 ? 20 * BML_MILLISECOND : BML_NEVER);
        int added_later = 0;
        for (BmlVoiceRequest request; bml_character_take_request(character, &request);
             added_later++) {
            BmlMessage *chunk = synthesize(NULL, &request, NULL);
            ck_assert_int_eq(bml_character_answer(character, request.ticket, chunk, NULL),
                             BML_DONE);
            bml_message_destroy(chunk);
        }
        ck_assert_int_eq(at_once + added_later, 2);
        ck_assert_str_eq(progress_text(), spoken);
        tear_down();
    }
}
END_TEST

START_TEST(a_sentence_that_fails_later_ends_its_block) {
    set_up();
    bml_context_set_synthesizer(context, NULL, NULL);
    perform_here(speech);
    BmlVoiceRequest request;
    ck_assert(bml_character_take_request(character, &request));
    ck_assert_int_eq(bml_character_answer(character, request.ticket, NULL, "offline"), BML_REFUSED);
    ck_assert_str_eq(first_issue(), "offline");
    ck_assert_str_eq(progress_text(), "end@0! ");
    ck_assert_int_eq(bml_character_answer(character, request.ticket, NULL, "offline"),
                     BML_NO_SUCH_BLOCK);
    ck_assert(!bml_character_take_request(character, &request));
    tear_down();
}
END_TEST

static BmlMessage *fail_on_the_last(void *user, const BmlVoiceRequest *request, char **failure) {
    return is_last_sentence(request) ? parse_here("{'type':'stop'}")
                                     : synthesize(user, request, failure);
}

START_TEST(a_sentence_that_fails_at_once_refuses_its_block) {
    set_up();
    bml_context_set_synthesizer(context, fail_on_the_last, NULL);
    ck_assert_int_eq(perform_here(speech).outcome, BML_REFUSED);
    ck_assert_ptr_nonnull(strstr(first_issue(), "not a chunk"));
    tear_down();
}
END_TEST

START_TEST(without_a_synthesizer_a_speech_is_mouthed_with_a_warning) {
    set_up();
    BmlMessage *message = parse_here(speech);
    size_t count = 0;
    ck_assert_ptr_nonnull(strstr(bml_message_issues(message, &count)->message, "in silence"));
    BmlReceipt receipt = bml_character_perform(character, message, 0);
    ck_assert(receipt.start == 0 && receipt.end > BML_SECOND && receipt.end < 3 * BML_SECOND);
    ck_assert_ptr_nonnull(strstr(progress_text(), " four@"));
    bml_message_destroy(message);
    tear_down();
}
END_TEST

/* Half a second of timings with no audio, and then 10 ms of audio. */
static BmlMessage *time_only_the_first(void *user, const BmlVoiceRequest *request, char **failure) {
    return is_last_sentence(request)
               ? synthesize(user, request, failure)
               : parse_here("{'type':'chunk','words':[{'value':'a','start':0,'end':0."
                            "2},{'value':'b','start':0.2,'end':0.5}]}");
}

START_TEST(a_sentence_without_audio_keeps_its_length_when_audio_follows) {
    set_up();
    bml_context_set_synthesizer(context, time_only_the_first, NULL);
    perform_here(speech);
    ck_assert_str_eq(progress_text(),
                     "start@0 start@0 one@0 two@200 three@500 four@505 end@510 end@510 ");
    tear_down();
}
END_TEST

/* ---- Which block a report is about ---- */

static void ignore_sound(void *user, const BmlSound *sound) {
    (void)user;
    ck_assert_uint_ne(bml_character_block(character).handle, 0);
    ck_assert_uint_gt(sound->count, 0);
}

START_TEST(progress_names_its_own_block_when_it_cuts_off_another_voice) {
    set_up();
    bml_character_listen(character, (BmlListener){.on_sound = ignore_sound});
    char audio[801] = ""; /* 75 ms */
    memset(audio, 'A', sizeof audio - 1);
    for (int handle = 1; handle <= 2; handle++) {
        char text[MAX_TEXT_BYTES];
        snprintf(text, sizeof text,
                 "{'id':'%d','data':[{'type':'speech','id':'s','start':0.0%d,'sampleRate':8000,'"
                 "encoding':'u8','audio':'%s'}]}",
                 handle, handle, audio);
        ck_assert_int_eq(perform_here(text).outcome, BML_ACCEPTED);
    }
    int reports = 0;
    for (BmlProgress next; bml_character_advance(character, BML_SECOND, &next); reports++) {
        ck_assert_int_eq((int)bml_character_block(character).handle, *next.block - '0');
    }
    ck_assert_int_eq(reports, 8);
    tear_down();
}
END_TEST

START_TEST(a_block_is_not_described_once_something_else_has_happened) {
    set_up();
    ck_assert_uint_eq(bml_character_block(character).handle, 0);
    perform_here("{'type':'wait','end':1}");
    BmlMessage *invalid = parse_here("<bml id='b'");
    bml_character_perform(character, invalid, 0);
    char *feedback = bml_feedback_receipt(character, invalid);
    ck_assert(strstr(feedback, "<warningFeedback") && !strstr(feedback, "<predictionFeedback"));
    free(feedback);
    bml_message_destroy(invalid);
    ck_assert_str_eq(progress_text(), "start@0 end@1000 ");
    ck_assert_uint_eq(bml_character_block(character).handle, 0);
    tear_down();
}
END_TEST

START_TEST(the_status_does_not_count_a_stopped_block_that_has_yet_to_be_reported) {
    set_up();
    perform_here("{'type':'wait','end':1}");
    perform_here("{'type':'stop'}");
    char *status = bml_character_status(character);
    ck_assert_ptr_nonnull(strstr(status, "\"blocks\":[],\"blockCount\":0"));
    free(status);
    tear_down();
}
END_TEST

/* ---- Admission ---- */

static const char *admit_one_block(void *user, BmlQueue kept, BmlQueue added) {
    *(BmlQueue *)user = added;
    return kept.blocks + added.blocks > 1 ? "full" : NULL;
}

START_TEST(a_block_that_is_not_admitted_changes_nothing) {
    set_up();
    BmlQueue added = {0};
    bml_character_set_admission(character, admit_one_block, &added);
    ck_assert_int_eq(perform_here("{'type':'wait','end':1}").outcome, BML_ACCEPTED);
    ck_assert_int_eq(perform_here("{'type':'wait','end':2,'composition':'APPEND'}").outcome,
                     BML_REFUSED);
    ck_assert_str_eq(first_issue(), "full");
    ck_assert(added.blocks == 1 && added.bytes > 0 && added.end == 3 * BML_SECOND);
    ck_assert_int_eq(perform_here("{'type':'wait','end':2,'composition':'REPLACE'}").outcome,
                     BML_ACCEPTED);
    ck_assert_uint_eq(bml_character_block(character).handle, 2);
    ck_assert_str_eq(bml_character_block(character).composition, "REPLACE");
    tear_down();
}
END_TEST

SUITE("context", an_added_gesture_plays_by_name_and_replaces_a_built_in_one,
      what_cannot_be_added_says_why, a_message_of_signs_outlives_its_context,
      a_servers_messages_are_valid_and_ignored,
      a_speech_is_the_same_whichever_sentences_are_left_for_later,
      a_sentence_that_fails_later_ends_its_block, a_sentence_that_fails_at_once_refuses_its_block,
      without_a_synthesizer_a_speech_is_mouthed_with_a_warning,
      a_sentence_without_audio_keeps_its_length_when_audio_follows,
      progress_names_its_own_block_when_it_cuts_off_another_voice,
      a_block_is_not_described_once_something_else_has_happened,
      the_status_does_not_count_a_stopped_block_that_has_yet_to_be_reported,
      a_block_that_is_not_admitted_changes_nothing)
