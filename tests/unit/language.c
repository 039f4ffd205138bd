/* Reading messages: what is forgiven, what is warned of, and what is refused. */
#include "bml/json/forms.h"
#include "bml/language/limits.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

enum { INSTANTS = 16 };

typedef struct {
    BmlTime length;
    Snapshot poses[INSTANTS];
} Performance;

static void perform(const char *text, Performance *performance) {
    player_reset();
    performance->length = send("%s", text).end;
    for (int i = 0; i < INSTANTS; i++) {
        go(i / 10.0);
        performance->poses[i] = snapshot();
    }
}

START_TEST(loose_spellings_play_like_clean_ones) {
    static const char *const arch = "{'type':'behaviours','data':[{'type':'faceLexeme','lexeme':'"
                                    "ARCH','attackPeak':0.3,'amount':0.5}]}";
    static const char *const sign =
        "[{'type':'gesture','config':{'dominant':'LEFT'}},{'type':'gesture','locationBodyArm':'"
        "CHIN','srcFinger':2,'srcLocation':'PAD','srcSide':'BACK','extfidir':'UL','shift':true}]";
    const char *const pairs[][2] = {
        {arch, "{'TYPE':' Behaviors ','Data':[{'Type':'FACELEXEME','Lexeme':' arch "
               "','attackpeak':'0.3','AMOUNT':' 0.5'}]}"},
        {arch, "[{'gloss':'HELLO'},{'type':'face','lexeme':'NMF_ARCH','attackPeak':0.3,'amount':0."
               "5,'start':-0.0001}]"},
        {arch, "{'type':'faceFACS','lexeme':{'lexeme':'ARCH'},'attackPeak':0.3,'amount':0.5,'"
               "composition':'OVERWRITE'}"},
        {arch,
         "{'face':{'lexeme':[{'lexeme':'ARCH','amount':0.5}],'attackPeak':0.3,'relax':null}}"},
        {arch, "{'type':'behaviours','data':{'faceLexeme':[{'lexeme':['ARCH'],'attackPeak':0.3,'"
               "amount':0.5}]}}"},
        {arch, "{'type':'behaviours','data':{'type':'face','lexeme':'ARCH','attackPeak':0.3,'"
               "amount':0.5}}"},
        {arch, "\xEF\xBB\xBF{'behaviours':\r\n\t[{'type':'face','lexeme':'ARCH','attackPeak':3e-1,'"
               "amount':0.5}]}\r\n"},
        {sign,
         "[{'type':'gesture','locationBodyArm':'chin','srcContact':'2_pad_back','srcLocation':'TIP'"
         ",'extfidir':'lu','shift':'true'},{'type':'gesture','config':{'Dominant':'left'}}]"},
        {sign,
         "[{'type':'gesture','config':{'dominant':'LEFT'},'locationBodyArm':'CHIN','srcFinger':'2',"
         "'srcLocation':'PAD','srcSide':'BACK','extfidir':'U','secondExtfidir':'L','shift':1}]"},
        {"{'type':'gaze','target':'LEFT','ready':0.2,'shift':true}",
         "{'type':'gazeShift','target':'left','attackPeak':0.2}"},
        {"{'type':'gaze','target':'UP','headOnly':true,'shift':true}",
         "{'type':'headDirectionShift','target':'UP'}"},
        {"{'type':'head','start':0.5,'ready':0.7,'end':1.5}",
         "{'type':'head','start':0.5,'attackPeak':0.2,'duration':1}"},
        {"{'type':'head','start':0.5,'end':1.5}", "{'start':0.5,'head':{'end':1}}"},
        {"{'type':'speech','text':'a m a'}", "{'type':'\u00A0speech\u00A0','text':'a\u00A0m\\ta'}"},
        {"{'type':'speech','text':'Dx_gud_buk_Si_siz_it_lYthWs'}",
         "{'type':'speech','text':'Dx gud buk Si siz it lYthWs'}"},
        {"{'type':'speech','text':'Si_siz_mi'}", "{'type':'speech','text':'Si siz mi'}"},
        {"{'type':'head','amount':0.5,'end':1}", "{'type':'head','amount':'.5','end':'+1'}"},
        {"{'type':'speech','text':'yaluo'}", "{'type':'speech','text':'jVK29'}"},
        {"{'type':'speech','text':'am','phT':[0.25]}", "{'type':'speech','text':'a:m'}"},
    };
    static Performance clean;
    static Performance loose;
    Snapshot rest = snapshot();
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        perform(pairs[i][0], &clean);
        perform(pairs[i][1], &loose);
        EXPECT(weights_apart(&clean.poses[2], &rest) + degrees_apart(&clean.poses[9], &rest) > 0.05,
               "%s does nothing", pairs[i][0]);
        EXPECT_BETWEEN(loose.length, clean.length, clean.length);
        for (int k = 0; k < INSTANTS; k++) {
            EXPECT_BETWEEN(weights_apart(&clean.poses[k], &loose.poses[k]), 0, 1e-5);
            EXPECT_BETWEEN(degrees_apart(&clean.poses[k], &loose.poses[k]), 0, 0.05);
        }
    }
}
END_TEST

typedef struct {
    const char *text, *path, *says;
} Complaint;

static void expect_complaint(BmlMessage *message, bool valid, const char *path, const char *says) {
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    EXPECT(count > 0, "no complaint %s", player_context());
    EXPECT(bml_message_is_valid(message) == valid, "validity is not %d %s", valid,
           player_context());
    EXPECT(strcmp(issues->path, path) == 0 && strstr(issues->message, says), "got %s: %s, %s",
           issues->path, issues->message, player_context());
    bml_message_destroy(message);
}

START_TEST(a_behaviour_that_cannot_be_played_is_dropped_alone) {
    static const Complaint complaints[] = {
        {"{'type':'face','lexeme':'BROW_RISER'}", "/data/1/lexeme",
         "the nearest is \"BROW_RAISER\""},
        {"{'type':'face','emotion':'happy'}", "/data/1/emotion", "the nearest is \"HAPPINESS\""},
        {"{'type':'face','au':3}", "/data/1/au", "no action unit 3"},
        {"{'type':'face'}", "/data/1", "needs a \"lexeme\""},
        {"{'type':'face','valaro':[1]}", "/data/1/valaro", "two numbers"},
        {"{'type':'face','lexeme':'ARCH','amount':'lots'}", "/data/1/amount", "not \"lots\""},
        {"{'type':'face','lexeme':'ARCH','amount':1e999}", "/data/1/amount", "finite"},
        {"{'type':'face','lexeme':'ARCH','amount':'NaN'}", "/data/1/amount", "finite"},
        {"{'type':'gase'}", "/data/1/type", "the nearest is \"gaze\""},
        {"{'lexeme':'ARCH'}", "/data/1/type", "missing"},
        {"{'type':'stop'}", "/data/1/type", "a message, not a behaviour"},
        {"{'type':'speech','text':'a','start':2,'end':1}", "/data/1/end", "before the start"},
        {"7", "/data/1", "a behaviour object, not 7"},
        {"{'type':'gaze','start':2,'End':1}", "/data/1/End", "the end, 1, is before the start, 2"},
        {"{'type':'gaze','end':1e308}", "/data/1/end", "86400 seconds"},
        {"{'type':'gaze','start':-1e308}", "/data/1/start", "86400 seconds"},
        {"{'type':'gaze','start':'soon'}", "/data/1/start", "number of seconds"},
        {"{'type':'gaze','headOnly':'maybe'}", "/data/1/headOnly", "true or false"},
        {"{'type':'head','repetition':1.5}", "/data/1/repetition", "whole number"},
        {"{'type':'speech'}", "/data/1/text", "missing"},
        {"{'type':'speech','text':'a','speed':0}", "/data/1/speed", "limits"},
        {"{'type':'speech','text':'ab','phT':[1,-1]}", "/data/1/phT/1", "limits"},
        {"{'type':'speech','text':'ab','phT':[80000,80000]}", "/data/1", "past the limit"},
        {"{'type':'gesture'}", "/data/1", "something to do"},
        {"{'type':'gesture','extfidir':'up'}", "/data/1/extfidir", "the letters U, D"},
        {"{'type':'gesture','extfidir':'ud'}", "/data/1/extfidir", "cancel"},
        {"{'type':'gesture','motion':'DIRECTED'}", "/data/1/direction", "missing"},
        {"{'type':'gesture','handshape':'FLAT','bend2':'99'}", "/data/1/bend2", "three digits"},
        {"{'type':'gesture','locationBodyArm':'CHIN','srcFinger':6}", "/data/1/srcFinger",
         "1 (the thumb) to 5"},
        {"{'type':'gesture','locationBodyArm':'CHIN','srcLocation':'ELBOW'}", "/data/1/srcLocation",
         "unknown hand location"},
        {"{'type':'gesture','config':{'dominant':'BOTH'}}", "/data/1/config/dominant",
         "(one of RIGHT, LEFT)"},
    };
    for (const Complaint *row = complaints; row < complaints + COUNT_OF(complaints); row++) {
        BmlMessage *message = parse("{'data':[{'type':'blink'},%s]}", row->text);
        ck_assert_uint_eq(message->script->behaviours.count, 1);
        expect_complaint(message, true, row->path, row->says);
        expect_complaint(parse("{'data':[{'gloss':'ALONE'},%s]}", row->text), false, row->path,
                         "is dropped");
    }
}
END_TEST

START_TEST(lesser_faults_are_warned_of_and_played) {
    static const Complaint complaints[] = {
        {"{'type':'gaze','targt':'UP'}", "/0/targt", "the nearest is \"target\""},
        {"{'type':'gaze','a/b~':1}", "/0/a~1b~0", "unknown key"},
        {"{'type':'gaze','target':'UP','Target':'DOWN'}", "/0/Target", "more than once"},
        {"{'type':'gaze','start':-3}", "/0/start", "0 is used"},
        {"{'type':'gaze','start':2,'ready':1}", "/0/ready", "count from the block's start"},
        {"{'type':'gaze','relax':3,'end':2}", "/0/relax", "after the end; 2 is used"},
        {"{'type':'gaze','ready':1,'relax':0.5}", "/0/relax", "1 is used"},
        {"{'type':'face','lexeme':'ARCH','amount':1e308}", "/0/amount", "4 is used"},
        {"{'type':'face','lexeme':['ARCH',{'lexeme':'ARC'}]}", "/0/lexeme/1/lexeme",
         "this entry is dropped"},
        {"{'type':'face','au':1,'side':'LEFT'}", "/0/side", "has no sides"},
        {"{'type':'speech','text':'Hello there.'}", "/0/text", "looks like a sentence"},
        {"{'type':'speech','text':'the cat sat'}", "/0/text", "looks like a sentence"},
        {"{'type':'speech','text':'a\xC3\xA9m'}", "/0/text", "\"\xC3\xA9m\" is not"},
        {"{'type':'speech','text':'ae\xCC\x81m'}", "/0/text", "\"e\xCC\x81m\" is not"},
        {"{'type':'speech','text':'my name is john'}", "/0/text", "looks like a sentence"},
        {"{'type':'head','repetition':50}", "/0/repetition", "only 14 fit"},
        {"{'type':'gesture','palmor':'od'}", "/0/palmor", "the I or O"},
        {"{'type':'gesture','palmor':'u','oiSym':true}", "/0/oiSym", "the nearest is \"ioSym\""},
        {"{'type':'gesture','palmor':'u','thumbshape':'OUT'}", "/0/thumbshape",
         "without \"handshape\""},
        {"{'type':'gesture','extfidir':'u','secondExtfidir':'d'}", "/0/secondExtfidir",
         "no midpoint"},
    };
    for (const Complaint *row = complaints; row < complaints + COUNT_OF(complaints); row++) {
        BmlMessage *message = parse("[%s]", row->text);
        ck_assert_uint_eq(message->script->behaviours.count, 1);
        expect_complaint(message, true, row->path, row->says);
    }
}
END_TEST

START_TEST(bad_messages_are_refused_with_their_place_and_cause) {
    static const Complaint complaints[] = {
        {"", "", "line 1, column 1: the message is empty"},
        {"hello", "", "line 1, column 1"},
        {"{\n 'type':'blink', // now\n}", "", "line 2, column 18: JSON does not allow comments"},
        {"{'id':'\xC3\xA9','type':'blink',\r\n}", "",
         "line 1, column 25: JSON does not allow a trailing comma"},
        {"{'type':'behaviours','data':[{'type':'blink'}", "",
         "ends before its brackets are closed"},
        {"{'type':'beh", "", "column 9: this string has no closing quote"},
        {"{\u201Ctype\u201D:1}", "", "curly"},
        {"{'type':'stop'} x", "", "column 17: there is more text"},
        {"{'type':'stop','id':'a\\u0000b'}", "", "0000"},
        {"{'type':'stop','id':'a\\uZZZZb'}", "", "hexadecimal"},
        {"{'type':'stop','id':'caf\xE9'}", "", "column 25: this is not UTF-8"},
        {"{'type':'stop','id':'\xED\xA0\x80'}", "", "not UTF-8"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "", "limit of 32"},
        {"{'type':'gaze','end':NaN}", "", "column 22: JSON has no NaN"},
        {"```json\n[]\n```", "", "code fence"},
        {"42", "", "an object or an array, not 42"},
        {"{}", "/type", "missing"},
        {"{'type':'subscrbe'}", "/type", "the nearest is \"subscribe\""},
        {"{'type':'behaviours'}", "/data", "missing"},
        {"{'type':'behaviours','data':'blink'}", "/data", "an array of behaviours"},
        {"{'type':'behaviours','composition':'APEND','data':[]}", "/composition",
         "the nearest is \"APPEND\""},
        {"{'type':'stop','id':{}}", "/id", "not an object"},
        {"{'type':'stop','handle':'first'}", "/handle", "number"},
    };
    for (const Complaint *row = complaints; row < complaints + COUNT_OF(complaints); row++) {
        expect_complaint(parse("%s", row->text), false, row->path, row->says);
    }
}
END_TEST

static BmlMessage *parse_repeated(const char *entry, int count) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = memory_checked(open_memstream(&text, &length));
    for (int i = 0; i < count; i++) {
        fprintf(out, "%c%s", i ? ',' : '[', entry);
    }
    fputc(']', out);
    fclose(out);
    BmlMessage *message = bml_message_parse(text, length);
    free(text);
    return message;
}

START_TEST(limits_are_named) {
    BmlMessage *message = parse_repeated("{\"type\":\"blink\"}", MAX_BEHAVIOURS);
    ck_assert(bml_message_is_valid(message));
    bml_message_destroy(message);
    expect_complaint(parse_repeated("{\"type\":\"blink\"}", MAX_BEHAVIOURS + 1), false, "/20000",
                     "20000 behaviours");
    expect_complaint(parse_repeated("0", MAX_MESSAGE_BYTES / 2), false, "", "4194304 bytes");

    message = parse_repeated("{\"type\":\"blink\",\"x\":1}", 1000);
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    ck_assert_uint_eq(count, MAX_LISTED_ISSUES + 1);
    ck_assert_str_eq(issues[MAX_LISTED_ISSUES].message, "only the first 100 issues are listed");
    bml_message_destroy(message);
}
END_TEST

START_TEST(long_text_is_quoted_without_splitting_a_character) {
    char name[2 * 200 + 2] = "x";
    for (size_t i = 1; i + 2 < sizeof name; i += 2) {
        memcpy(name + i, "\xC3\xA9", 3);
    }
    expect_complaint(parse("{'type':'face','lexeme':'%s'}", name), false, "/lexeme",
                     "\xC3\xA9...\"");
}
END_TEST

START_TEST(gesture_attributes_are_typed) {
    BmlMessage *message =
        parse("[{'type':'gesture','handshape':'CEE_12','tco':-0.4,'bend1':'099','bend2':'hooked','"
              "bend3':[0,0.5,1],'splay5':0.5,'specialFingers':45,'thumbTarget':'3_MID_RADIAL'},"
              "{'type':'gesture','handConstellation':'true','dstContact':'UPPER_ARM_FRONT','"
              "secondDstFinger':'4','distanceDirection':'uul','distance':-2},"
              "{'type':'gesture','motion':'CIRCULAR','direction':'o','startAngle':90,'"
              "ellipseAxisDirection':'ul','zigzag':'l'},"
              "{'type':'gesture','motion':'WRIST','mode':'STIR_CCW','speed':-2},"
              "{'type':'gesture','motion':'FINGERPLAY','fingers':'13','bodyMovement':'rl','"
              "shoulderHunch':'0.8'}]");
    ck_assert_uint_eq(message->script->behaviours.count, 5);
    const Behaviour *list = message->script->behaviours.items;
    const HandshapeSpec *fingers = &list[0].gesture.fingers;
    ck_assert(fingers->forms[0].shape == HANDSHAPE_CEE_12 &&
              fingers->forms[0].thumb_opening == -0.4F);
    ck_assert(fingers->bends[0].form == BEND_BY_DIGITS && fingers->bends[0].joints[2] == 9);
    ck_assert(fingers->bends[1].name == BEND_HOOKED && fingers->bends[2].joints[1] == 0.5F);
    ck_assert(fingers->splays[4].given && !fingers->main_splay.given &&
              fingers->special_fingers.bits == 0x18);
    ck_assert(fingers->thumb_target.finger == 3 && fingers->thumb_target.aspect == ASPECT_RADIAL);
    const Gesture *meeting = &list[1].gesture;
    ck_assert(meeting->parts == GESTURE_CONSTELLATION && meeting->destinations[1].finger == 4);
    ck_assert(meeting->destinations[0].part == PART_UPPER_ARM &&
              meeting->destinations[0].aspect == ASPECT_FRONT);
    ck_assert(meeting->distance_direction.up == 2 && meeting->distance.value == -2);
    const Movement *circle = &list[2].gesture.movement;
    ck_assert(circle->start_degrees == 90 && circle->end_degrees == 360 &&
              circle->zigzag_hertz == 2);
    ck_assert(list[3].gesture.movement.wrist_mode == (WRIST_NOD | WRIST_SWING | WRIST_REVERSED));
    ck_assert(list[4].gesture.parts == (GESTURE_FINGERPLAY | GESTURE_BODY | GESTURE_SHOULDER));
    ck_assert(list[4].gesture.body_movement == BODY_ROTATE_LEFT &&
              list[4].gesture.movement.fingers.bits == 5);
    bml_message_destroy(message);
}
END_TEST

START_TEST(every_form_fits_the_list_of_given_fields) {
    for (BehaviourKind kind = 0; kind < KIND_COUNT; kind++) {
        int count = 0;
        FOR_EACH_FIELD(field, &behaviour_forms[kind]) {
            count++;
        }
        EXPECT_BETWEEN(count, 1, MAX_FIELDS);
    }
}
END_TEST

SUITE("language", loose_spellings_play_like_clean_ones,
      a_behaviour_that_cannot_be_played_is_dropped_alone, lesser_faults_are_warned_of_and_played,
      bad_messages_are_refused_with_their_place_and_cause, limits_are_named,
      long_text_is_quoted_without_splitting_a_character, gesture_attributes_are_typed,
      every_form_fits_the_list_of_given_fields)
