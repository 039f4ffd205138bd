/* Writes the attributes of a <handconfig> that shape the fingers as the keys of a gesture. */
#include "bml/sigml/gestures.h"

typedef struct {
    const char *name;
    Handshape shape;
    int main_finger;
    bool is_pointed, is_curved;
} ShapeRow;

static const ShapeRow shape_rows[] = {
    {"fist", HANDSHAPE_FIST, 3, false, true},
    {"flat", HANDSHAPE_FLAT, 3, false, false},
    {"finger2", HANDSHAPE_FINGER_2, 2, true, false},
    {"finger23", HANDSHAPE_FINGER_23, 3, true, false},
    {"finger23spread", HANDSHAPE_FINGER_23_SPREAD, 2, true, false},
    {"finger2345", HANDSHAPE_FINGER_2345, 3, false, false},
    {"pinch12", HANDSHAPE_PINCH_12, 2, true, true},
    {"pinch12open", HANDSHAPE_PINCH_12_OPEN, 2, true, true},
    {"pinchall", HANDSHAPE_PINCH_ALL, 3, true, true},
    {"cee12", HANDSHAPE_CEE_12, 2, true, true},
    {"cee12open", HANDSHAPE_CEE_12_OPEN, 2, true, true},
    {"ceeall", HANDSHAPE_CEE_ALL, 3, false, true},
};

static const Word bend_words[] = {
    {"straight", BEND_STRAIGHT},
    {"halfbent", BEND_HALF_BENT},
    {"bent", BEND_BENT},
    {"round", BEND_ROUND},
    {"hooked", BEND_HOOKED},
    {"dblbent", BEND_DOUBLE_BENT},
    {"dblhooked", BEND_DOUBLE_HOOKED},
};

static const Word thumb_words[] = {
    {"out", THUMBSHAPE_OUT}, {"across", THUMBSHAPE_ACROSS}, {"opposed", THUMBSHAPE_OPPOSED}};

static const Word opening_words[] = {{"slack", 1}, {"tight", -1}};
static const double opening_step = 0.4; /* of `tco` */

/* Where on a finger the thumb goes. */
static const struct ThumbTarget {
    const char *name, *contact;
} thumb_targets[] = {{"tip", "TIP"},      {"pad", "PAD"},   {"nail", "PAD_BACK"},
                     {"midjoint", "MID"}, {"base", "BASE"}, {"side", "MID_RADIAL"}};

const ShapeContacts flat_hand_contacts = {
    3, {0, PART_HAND, ASPECT_PALMAR}, {3, PART_TIP, ASPECT_NONE}, false};

bool handshape_is_named(Element element) {
    return attribute_row(element, "handshape", TABLE(shape_rows)) != NULL;
}

/* Writes the first handshape, or the second that is averaged with it. */
static void write_form(Element element, bool is_second, cJSON *gesture) {
    const ShapeRow *row =
        attribute_row(element, is_second ? "second_handshape" : "handshape", TABLE(shape_rows));
    int bend =
        attribute_word(element, is_second ? "second_mainbend" : "mainbend", TABLE(bend_words), 0);
    int thumb =
        attribute_word(element, is_second ? "second_thumbpos" : "thumbpos", TABLE(thumb_words), 0);
    int opening = attribute_word(element, is_second ? "second_ceeopening" : "ceeopening",
                                 TABLE(opening_words), 0);
    set_word(gesture, is_second ? "secondHandshape" : "handshape", &handshapes,
             row ? (int)row->shape : 0);
    set_word(gesture, is_second ? "secondMainBend" : "mainBend", &bends, bend);
    set_word(gesture, is_second ? "secondThumbshape" : "thumbshape", &thumbshapes, thumb);
    if (opening) {
        set_item(gesture, is_second ? "secondtco" : "tco",
                 cJSON_CreateNumber(opening * opening_step));
    }
}

/* ---- Single fingers ---- */

/* By finger, from the thumb. */
static const char *const bend_keys[] = {"bend1", "bend2", "bend3", "bend4", "bend5"};
static const char *const splay_keys[] = {"splay1", "splay2", "splay3", "splay4", "splay5"};

/* Reads three numbers from 0 to 4, as "044" or "0 3.5 4". They are written as fractions of a full
 * bend, because JSON's digits would depend on the character's `config`. */
static bool read_joints(const char *text, double joints[FINGER_JOINT_COUNT]) {
    const double full_bend = 4;
    Token token = token_of(text);
    const char *next = token.text;
    for (size_t i = 0; i < FINGER_JOINT_COUNT; i++) {
        next += strspn(next, " ");
        size_t length = token.length == FINGER_JOINT_COUNT ? strnlen(next, 1) : strcspn(next, " ");
        cJSON *number = cJSON_ParseWithLength(next, length);
        joints[i] = cJSON_GetNumberValue(number) / full_bend;
        cJSON_Delete(number);
        next += length;
        if (!(joints[i] >= 0 && joints[i] <= 1)) {
            return false;
        }
    }
    return next == token.text + token.length;
}

static void write_bend(Element element, const char *name, cJSON *gesture) {
    const char *text = attribute_text(element, name);
    double joints[FINGER_JOINT_COUNT];
    if (!text || !strpbrk(text, "0123456789")) {
        set_word(gesture, name, &bends, attribute_word(element, name, TABLE(bend_words), 0));
    } else if (read_joints(text, joints)) {
        set_item(gesture, name, cJSON_CreateDoubleArray(joints, FINGER_JOINT_COUNT));
    } else {
        attribute_refuse(element, name, "a bend's name, or three numbers from 0 to 4");
    }
}

static Digits without_thumb(Digits digits) {
    char *thumb = strchr(digits.text, '1');
    if (thumb) {
        memmove(thumb, thumb + 1, strlen(thumb));
    }
    return digits;
}

static void write_fingers(Element element, cJSON *gesture) {
    Digits special = without_thumb(attribute_digits(element, "specialfingers"));
    set_text(gesture, "specialFingers", special.text);
    Digits exempted = without_thumb(attribute_digits(element, "exempteddigits"));
    for (const char *digit = exempted.text; *digit; digit++) {
        set_word(gesture, bend_keys[*digit - '1'], &bends,
                 strchr(special.text, *digit) ? BEND_NONE : BEND_STRAIGHT);
    }
    for (size_t i = 0; i < FINGER_COUNT; i++) {
        write_bend(element, bend_keys[i], gesture);
    }
}

/* ---- Fingers that touch each other ---- */

static void set_thumb_target(cJSON *gesture, char digit, const char *contact) {
    char target[sizeof "4_BASE_PALMAR"];
    snprintf(target, sizeof target, "%c_%s", digit, contact);
    set_text(gesture, "thumbTarget", target);
}

/* Splays the two towards each other, and bends them differently so that they pass. */
static void cross_fingers(cJSON *gesture, Digits pair) {
    static const double joints[2][FINGER_JOINT_COUNT] = {{0.25, 0, 0}, {0, 0.15, 0.1}};
    assert(strlen(pair.text) == 2);
    for (int i = 0; i < 2; i++) {
        bool spreads_thumbwards = pair.text[i] <= '3';
        bool goes_thumbwards = pair.text[i] > pair.text[1 - i];
        set_item(gesture, splay_keys[pair.text[i] - '1'],
                 cJSON_CreateNumber(spreads_thumbwards == goes_thumbwards ? 0.6 : -0.6));
        set_item(gesture, bend_keys[pair.text[i] - '1'],
                 cJSON_CreateDoubleArray(joints[i], FINGER_JOINT_COUNT));
    }
}

static void write_pair(Element element, const char *name, const char *kind_name, cJSON *gesture) {
    Digits pair = attribute_digits(element, name);
    const struct ThumbTarget *kind = attribute_row(element, kind_name, TABLE(thumb_targets));
    Digits fingers = without_thumb(pair);
    if (*pair.text && strlen(pair.text) != 2) {
        attribute_refuse(element, name, "two fingers, as in \"23\"");
    } else if (strlen(fingers.text) == 1) {
        set_thumb_target(gesture, fingers.text[0], kind ? kind->contact : "TIP");
    } else if (*fingers.text) {
        cross_fingers(gesture, fingers);
    }
}

static int main_finger(const cJSON *gesture, const ShapeRow *row) {
    const char *special = cJSON_GetStringValue(cJSON_GetObjectItem(gesture, "specialFingers"));
    return special && row->shape != HANDSHAPE_FIST ? *special - '0' : row->main_finger;
}

static void write_thumb(Element element, const ShapeRow *row, cJSON *gesture) {
    const struct ThumbTarget *target = attribute_row(element, "thumbcontact", TABLE(thumb_targets));
    Digits opposed = without_thumb(attribute_digits(element, "opposedfinger"));
    Digits between = without_thumb(attribute_digits(element, "thumbbetween"));
    if (*opposed.text && !cJSON_HasObjectItem(gesture, "specialFingers") && row->is_curved) {
        set_text(gesture, "specialFingers", opposed.text);
    } else if (*opposed.text && !row->is_curved) {
        set_thumb_target(gesture, *opposed.text, "TIP");
    }
    if (target) {
        set_thumb_target(gesture, (char)('0' + main_finger(gesture, row)), target->contact);
    }
    if (*between.text) {
        set_thumb_target(gesture, *between.text, "MID_ULNAR");
    }
    if (attribute_flag(element, "thumbenclosed")) {
        set_thumb_target(gesture, '4', "BASE_PALMAR");
    }
}

/* ---- The whole hand ---- */

/* Where two attributes give the same key, the one that is written later wins. */
static void write_element(Element element, const ShapeRow *row, cJSON *gesture) {
    write_form(element, false, gesture);
    write_form(element, true, gesture);
    write_fingers(element, gesture);
    write_thumb(element, row, gesture);
    write_pair(element, "contactpair", "contactkind", gesture);
    write_pair(element, "second_contactpair", "second_contactkind", gesture);
}

ShapeContacts handshape_write(Lowering *lowering, const Step *step, cJSON *gesture) {
    Element named = {lowering, step->handshape};
    const ShapeRow *row = attribute_row(named, "handshape", TABLE(shape_rows));
    assert(step->kind == STEP_HANDSHAPE && row);
    write_element(named, row, gesture);
    if (step->source != step->handshape) {
        write_element((Element){lowering, step->source}, row, gesture);
    }
    int finger = main_finger(gesture, row);
    Contact tip = {finger, PART_TIP, ASPECT_NONE};
    Contact knuckle = {finger, PART_MID, ASPECT_BACK};
    if (row->shape == HANDSHAPE_FIST) {
        return (ShapeContacts){finger, {finger, PART_PAD, ASPECT_BACK}, knuckle, false};
    }
    if (row->is_curved || cJSON_HasObjectItem(gesture, "mainBend")) {
        return (ShapeContacts){finger, tip, tip, row->is_pointed};
    }
    Contact pad = {finger, PART_PAD, ASPECT_PALMAR};
    return (ShapeContacts){finger, row->is_pointed ? pad : flat_hand_contacts.front, tip,
                           row->is_pointed};
}
