#include "bml/json/forms.h"

#include "base/json/schema.h"
#include "bml/json/notation.h"
#include "bml/json/read_chunk.h"

// clang-format off

/* The language's own types, to be used as those of FieldType are. */
#define FIELD_SYNC FIELD_CUSTOM, .read = notation_sync, .schema = "{'$ref':'#/definitions/sync'}"
#define FIELD_DIRECTION FIELD_CUSTOM, .read = notation_direction, .write = notation_write_direction, .schema = "{'type':'string','pattern':'^[UDLRIOudlrio]+$'}"
#define FIELD_FLAT_DIRECTION FIELD_CUSTOM, .read = notation_flat_direction, .write = notation_write_direction, .schema = "{'type':'string','pattern':'^[UDLRudlr]+$'}"
#define FIELD_FINGER FIELD_CUSTOM, .read = notation_finger, .write = notation_write_finger, .schema = "{'enum':[1,2,3,4,5,'1','2','3','4','5']}"
#define NOTATION(name) FIELD_CUSTOM, .read = notation_##name, .make_schema = notation_##name##_schema
#define FIELD_POSITION NOTATION(position)
#define FIELD_FINGERS NOTATION(fingers), .write = notation_write_fingers
#define FIELD_BEND NOTATION(bend), .write = notation_write_bend
#define FIELD_CONTACT NOTATION(contact), .write = notation_write_contact
#define FIELD_WRIST_MODE NOTATION(wrist_mode)
#define FIELD_ACTION_UNIT NOTATION(action_unit)
#define FIELD_LEXEMES NOTATION(lexemes)

/* Rows name a member of `TARGET`, below `BASE`. */
#define AT(kind, member) .type = FIELD_##kind, .offset = offsetof(TARGET, BASE member)
#define RANGE(low, high) .minimum = (low), .maximum = (high)
#define NUMBER(member, low, high, usual) AT(NUMBER, member), RANGE(low, high), .default_value = (usual)
#define OPTIONAL(member, low, high) AT(OPTIONAL, member), RANGE(low, high)
#define WORD(member, vocabulary) AT(WORD, member), .words = &(vocabulary)
#define SYNC(member) AT(SYNC, member), RANGE(0, MAX_SYNC_SECONDS)
#define SECONDS(member, most) AT(TIME, member), RANGE(0, most)
#define METRES RANGE(-MAX_METRES, MAX_METRES), .strict = true
#define AIM(member) AT(CUSTOM, member), .read = notation_aim_target, .write = notation_write_aim_target, METRES, .schema = "{'$ref':'#/definitions/aim'}"
#define TIMINGS(tier, most) AT(CUSTOM, chunk.tiers[tier]), .maximum = (most), .read = chunk_read_timings, .default_value = (tier), .schema = "{'$ref':'#/definitions/timings'}"

/* The keys that a speech and a chunk share. */
#define AUDIO_FIELDS \
    {"audio", "Base64: WAV, MP3, Ogg or FLAC, or bare samples.", AT(CUSTOM, chunk.audio.bytes), .read = chunk_read_audio, .schema = "{'type':'string'}"}, \
    {"sampleRate", "Of bare samples.", AT(WHOLE, chunk.audio.format.sample_rate), RANGE(LOWEST_SAMPLE_RATE, HIGHEST_SAMPLE_RATE), .strict = true}, \
    {"encoding", "Of bare samples; by default s16le.", WORD(chunk.audio.format.encoding, pcm_encodings)}, \
    {"channels", "Of bare samples; by default 1.", AT(WHOLE, chunk.audio.format.channels), RANGE(1, MOST_CHANNELS), .strict = true}

#define CHUNK_FIELDS(most_seconds) \
    AUDIO_FIELDS, \
    {"words", "When each word is spoken.", TIMINGS(TIER_WORDS, most_seconds)}, \
    {"characters", "When each character is spoken, spaces included.", TIMINGS(TIER_CHARACTERS, most_seconds)}, \
    {"phonemes", "When each phoneme is spoken, in IPA or ARPABET.", TIMINGS(TIER_PHONEMES, most_seconds)}, \
    {"visemes", "When each of Oculus's visemes is shown.", TIMINGS(TIER_VISEMES, most_seconds)}, \
    {"marks", "Further sync points.", TIMINGS(TIER_MARKS, most_seconds)}

/* The keys that a speech and a voice message share. */
#define CHOICE_FIELDS \
    {"voice", "Who speaks: ENGINE or ENGINE:NAME, as list gives them.", AT(CUSTOM, choice.voice), .read = choice_read_voice, .schema = "{'type':'string'}"}, \
    {"lang", "The language, as a BCP 47 tag such as de or pt-BR.", AT(CUSTOM, choice.lang), .read = choice_read_language, .schema = "{'type':'string'}"}, \
    {"rate", "How fast it speaks, where 1 is the voice's own pace.", AT(NUMBER, choice.rate), RANGE(0.5, 2)}

/* ---- Objects inside behaviours ---- */

#define BASE
#define TARGET LexemeEntry
const Form lexeme_entry_form = {.tables = {(const Field[]){
    {"lexeme", "The facial action.", WORD(lexeme, lexemes), .required = true},
    {"amount", "Replaces the behaviour's amount for this lexeme.", OPTIONAL(amount, -4, 4)},
    {"side", "Replaces the behaviour's side for this lexeme.", WORD(side, sides)},
    {0},
}}};

#undef TARGET
#define TARGET Config
static const Form config_form = {.tables = {(const Field[]){
    {"dominant", "The dominant hand from now on.", WORD(dominant, dominant_sides)},
    {"handshapeBendRange", "The bend digit that means fully bent; at first 9.", OPTIONAL(bend_range, 1, 9)},
    {0},
}}};

/* ---- Behaviours ---- */

#undef TARGET
#define TARGET BehaviourFields

#define IDENTITY_FIELDS \
    {"type", "What kind of behaviour this is.", .type = FIELD_ELSEWHERE}, \
    {"id", "Names the behaviour, so that its sync points are reported.", AT(ID, behaviour.id)}, \
    {"required", "If it cannot be played, none of the block is.", AT(FLAG, behaviour.is_required)}

static const Field identity_fields[] = {
    IDENTITY_FIELDS,
    {"gloss", "A label, with no effect.", .type = FIELD_LABEL},
    {0},
};

static const Field span_fields[] = {
    {"start", "Seconds from the block's start, or a reference to another point, like every sync point.", SYNC(timing.points[SYNC_START])},
    {"end", "When it is back at rest. Speech keeps its own length.", SYNC(timing.points[SYNC_END])},
    {"duration", "Seconds, in place of end. The inner points then count from start.", SECONDS(timing.duration, MAX_SYNC_SECONDS)},
    {0},
};

static const Field hold_fields[] = {
    {"attackPeak", "When the target is reached.", SYNC(timing.attack_peak)},
    {"ready", "The same as attackPeak.", SYNC(timing.points[SYNC_READY])},
    {"relax", "When the return to rest begins.", SYNC(timing.points[SYNC_RELAX])},
    {0},
};

static const Field shift_fields[] = {
    {"shift", "Makes the target the new rest pose.", AT(FLAG, behaviour.shift)},
    {0},
};

static const Field priority_fields[] = {
    {"priority", "LOW gives way to every other behaviour, and its block does not wait for it to end.", WORD(behaviour.priority, priorities), .default_value = PRIORITY_NORMAL},
    {0},
};

static const Field face_fields[] = {
    {"lexeme", "One facial action, or several.", AT(LEXEMES, lexemes), .words = &lexemes, .form = &lexeme_entry_form, .enables = 1},
    {"emotion", "Outranks valaro and lexeme.", WORD(behaviour.face.emotion, emotions), .enables = 1},
    {"valaro", "Valence and arousal. Outranks lexeme.", AT(PAIR, behaviour.face.valaro), RANGE(-1, 1), .enables = 1},
    {"au", "A FACS action unit.", AT(ACTION_UNIT, action_unit), .enables = 1},
    {"side", "The half of the face that the action unit or lexeme moves.", WORD(action_side, sides), .default_value = SIDE_BOTH},
    {"amount", "Strength. A negative amount takes from other lexemes.", NUMBER(behaviour.face.amount, -4, 4, 1)},
    {"overshoot", "How far lexemes pass their amount at the peak, as a share of it.", NUMBER(behaviour.face.overshoot, 0, 2, 0)},
    {0},
};

static const Field speech_fields[] = {
    {"text", "One-letter ARPABET, one time slot a character.", AT(TEXT, transcript.text)},
    {"phT", "Seconds for each slot. Outranks sentT.", AT(NUMBERS, transcript.seconds), RANGE(0, MAX_SYNC_SECONDS), .strict = true},
    {"sentT", "Seconds for the whole text. Outranks speed.", OPTIONAL(transcript.sentence_seconds, 0, MAX_SYNC_SECONDS), .strict = true},
    {"speed", "Slots a second.", NUMBER(transcript.letters_per_second, 0.01, 1000, 8), .strict = true},
    {"phInt", "Intensity of each slot. Outranks sentInt.", AT(NUMBERS, transcript.intensities), RANGE(0, 1)},
    {"sentInt", "Intensity; 0 is subdued, not still.", NUMBER(transcript.intensity, 0, 1, 0.5)},
    {"delay", "Seconds to wait before the first slot.", NUMBER(transcript.delay_seconds, 0, MAX_SYNC_SECONDS, 0), .strict = true},
    {"outro", "Adds a slot of rest at the end.", AT(FLAG, transcript.outro)},
    {"useCoart", "Whether the lips anticipate the coming sounds.", AT(FLAG, behaviour.speech.anticipates), .default_value = true},
    {0},
};

static const Field voice_fields[] = {
    {"say", "Text to speak, which may be Markdown, with any <sync id=\"NAME\"/> marks. Beside audio or timings, it is their transcript.", AT(TEXT, say)},
    CHOICE_FIELDS,
    CHUNK_FIELDS(MAX_SPEECH_SECONDS),
    {"stream", "More will come, in chunk messages.", AT(FLAG, is_stream)},
    {"silent", "The stream has timings alone, and never waits for audio.", AT(FLAG, is_silent)},
    {"expressivity", "How much the character gestures by itself during this speech; by default, the state's.", OPTIONAL(behaviour.speech.expressivity, 0, 1)},
    {"reportWords", "Reports each word as progress.", AT(FLAG, reports_words)},
    {0},
};

static const Field animation_fields[] = {
    {"name", "SNEEZING, DANCING, or a name that a face's definition gives.", AT(TEXT, name), .required = true},
    {"frames", "Its counter runs from 0 to this.", NUMBER(behaviour.animation.frames, 0, 1000000, 2048)},
    {0},
};

static const Field stroke_fields[] = {
    {"strokeStart", "When the stroke, or the strokes, begin.", SYNC(timing.points[SYNC_STROKE_START])},
    {"stroke", "When a stroke peaks.", SYNC(timing.points[SYNC_STROKE])},
    {"strokeEnd", "When they are over.", SYNC(timing.points[SYNC_STROKE_END])},
    {0},
};

static const Field head_fields[] = {
    {"lexeme", "The movement.", WORD(behaviour.head.lexeme, head_lexemes), .default_value = HEAD_NOD},
    {"amount", "Size; at 1 a nod is 20 degrees each way.", NUMBER(behaviour.head.amount, -4, 4, 0.2)},
    {"repetition", "Strokes after the first.", AT(WHOLE, behaviour.head.repetition), RANGE(0, 1000)},
    {0},
};

static const Field hand_fields[] = {
    {"hand", "The hand that is used.", WORD(hand, hands)},
    {"mode", "The same as hand.", WORD(mode, hand_modes)},
    {0},
};

static const Field named_gesture_fields[] = {
    {"lexeme", "A gesture of the library, such as WAVE.", AT(TEXT, name), .required = true},
    {"amount", "Size; 1 is as its file has it.", NUMBER(behaviour.composite.amount, 0, 2, 1)},
    {"repetition", "Strokes after the first.", AT(WHOLE, repetition), RANGE(0, 20)},
    {"height", "Arm lengths by which the hands are higher, where they touch nothing.", NUMBER(behaviour.composite.height, -0.5, 0.5, 0)},
    {"width", "Arm lengths by which each is further from the midline.", NUMBER(behaviour.composite.width, -0.5, 0.5, 0)},
    {0},
};

#define GLOSSES .type = FIELD_ELSEWHERE, .schema = "{'type':['array','string'],'items':{'type':['string','integer']}}"
static const Field sign_fields[] = {
    IDENTITY_FIELDS,
    {"gloss", "The signs of a sentence, by their names in the dictionary.", GLOSSES, .required = true},
    {"speed", "How many times the usual pace.", NUMBER(speed, 0.25, 4, 1)},
    {0},
};

static const Field pointing_fields[] = {
    {"target", "A target's name, a position, or a direction.", AIM(behaviour.pointing.target), .required = true},
    {0},
};

static const Field posture_fields[] = {
    {"stance", "Sets the whole body; the other keys then change parts of it.", WORD(behaviour.posture.stance, body_stances), .enables = 1},
    {"lean", "Of the trunk.", WORD(behaviour.posture.lean, body_leans), .enables = 1},
    {"arms", "Both arms.", WORD(arms, arm_poses), .enables = 1},
    {"leftArm", "Outranks arms.", WORD(behaviour.posture.arms[0], arm_poses), .enables = 1},
    {"rightArm", "Outranks arms.", WORD(behaviour.posture.arms[1], arm_poses), .enables = 1},
    {"legs", "Both legs.", WORD(legs, leg_poses), .enables = 1},
    {"leftLeg", "Outranks legs.", WORD(behaviour.posture.legs[0], leg_poses), .enables = 1},
    {"rightLeg", "Outranks legs.", WORD(behaviour.posture.legs[1], leg_poses), .enables = 1},
    {0},
};

static const Field state_fields[] = {
    {"state", "What the character is doing, from now on.", WORD(behaviour.state_change.state, character_states), .enables = 1},
    {"life", "How much it moves unasked, from now on.", OPTIONAL(behaviour.state_change.life, 0, 1), .enables = 1},
    {"expressivity", "How much it gestures by itself in the speeches that start from now on.", OPTIONAL(behaviour.state_change.expressivity, 0, 1), .enables = 1},
    {0},
};

#define POINTS .type = FIELD_ELSEWHERE, .schema = "{'type':'array','items':{'$ref':'#/definitions/sync'}}"
static const Field constraint_fields[] = {
    {"points", "Sync points. Without before or after, they are to coincide.", POINTS, .required = true},
    {"before", "None of them is later than this.", SYNC(timing.points[SYNC_END])},
    {"after", "None of them is earlier than this.", SYNC(timing.points[SYNC_START])},
    {0},
};

#undef BASE
#define BASE behaviour.gaze.

static const Field gaze_fields[] = {
    {"target", "A direction (by default FRONT), a target's name, or a position.", AIM(target)},
    {"influence", "EYES; each of the rest adds a part of the body to those before it.", WORD(influence, influences), .default_value = INFLUENCE_HEAD},
    {"offsetDirection", "Which way to turn from the target.", WORD(offset_direction, offset_directions), .default_value = DIRECTION_WORD_RIGHT},
    {"offsetAngle", "Degrees to turn from the target.", NUMBER(offset_degrees, -180, 180, 0)},
    {"headOnly", "Leaves the eyes on their previous target.", AT(FLAG, head_only)},
    {0},
};

#undef BASE
#define BASE behaviour.gesture.

#define FOR_LOCATION .depends_on = GESTURE_LOCATION
#define FOR_CONTACT .depends_on = (GESTURE_LOCATION | GESTURE_CONSTELLATION)
#define FOR_CONSTELLATION .depends_on = GESTURE_CONSTELLATION
#define FOR_HANDSHAPE .depends_on = GESTURE_HANDSHAPE
#define FOR_DIRECTED .depends_on = GESTURE_DIRECTED
#define FOR_CIRCULAR .depends_on = GESTURE_CIRCULAR
#define FOR_PATH .depends_on = (GESTURE_DIRECTED | GESTURE_CIRCULAR)
#define FOR_WIGGLE .depends_on = (GESTURE_FINGERPLAY | GESTURE_WRIST)
#define BEND(index) AT(BEND, fingers.bends[index]), .words = &bends, RANGE(0, 1), FOR_HANDSHAPE
#define SPLAY(member) OPTIONAL(fingers.member, -1, 1), FOR_HANDSHAPE
#define COMPACT(member, vocabulary) .type = FIELD_CONTACT, .offset = offsetof(BehaviourFields, member), .words = &(vocabulary)

static const Field gesture_fields[] = {
    {"stroke", "The same as attackPeak.", .type = FIELD_SYNC, .offset = offsetof(BehaviourFields, timing.points[SYNC_STROKE]), RANGE(0, MAX_SYNC_SECONDS)},
    {"hand", "The hand that moves.", WORD(hand, hands), .default_value = HAND_DOMINANT},
    {"lrSym", "Swaps left and right for the non-dominant hand.", AT(FLAG, symmetry.left_right)},
    {"udSym", "Swaps up and down for the non-dominant hand.", AT(FLAG, symmetry.up_down)},
    {"ioSym", "Swaps in and out for the non-dominant hand.", AT(FLAG, symmetry.in_out)},
    {"config", "Settings that last until they are changed.", AT(OBJECT, config), .form = &config_form, .enables = GESTURE_CONFIG},

    {"elbowRaise", "Lifts the elbow; 1 is 90 degrees.", OPTIONAL(elbow_raise, -1, 1), .enables = GESTURE_ELBOW},
    {"shoulderRaise", "Lifts the shoulder; 1 is 30 degrees.", OPTIONAL(shoulder_raise, -1, 1), .enables = GESTURE_SHOULDER},
    {"shoulderHunch", "Brings the shoulder forward; 1 is 30 degrees.", OPTIONAL(shoulder_hunch, -1, 1), .enables = GESTURE_SHOULDER},
    {"bodyMovement", "Tilts or turns the trunk, shifts the weight, or takes a breath.", WORD(body_movement, body_movements), .enables = GESTURE_BODY},
    {"amount", "Size of the body movement; for a tilt or a turn, 1 is 15 degrees.", NUMBER(body_amount, -4, 4, 1), .depends_on = GESTURE_BODY},

    {"locationBodyArm", "Where on the body the hand goes.", WORD(location.sites[0], sites), .enables = GESTURE_LOCATION},
    {"secondLocationBodyArm", "The hand goes midway between the two locations.", WORD(location.sites[1], sites), FOR_LOCATION},
    {"side", "A point to the character's right or left of the location.", WORD(location.site_sides[0], site_sides), FOR_LOCATION},
    {"secondSide", "The same, for the second location.", WORD(location.site_sides[1], site_sides), FOR_LOCATION},
    {"distance", "Arm lengths for a location or constellation; metres for a motion.", OPTIONAL(distance, -10, 10), FOR_CONTACT | GESTURE_DIRECTED | GESTURE_CIRCULAR},
    {"displace", "A direction in which to move the location.", AT(DIRECTION, location.displace), FOR_LOCATION},
    {"displaceDistance", "Metres to move it.", NUMBER(location.displace_metres, -10, 10, 0), FOR_LOCATION},

    {"srcFinger", "The finger that touches.", AT(FINGER, sources[0].finger), FOR_CONTACT},
    {"srcLocation", "The part of the hand that touches.", WORD(sources[0].part, hand_parts), FOR_CONTACT},
    {"srcSide", "The side of that part.", WORD(sources[0].aspect, aspects), FOR_CONTACT},
    {"srcContact", "Finger, location and side in one, as in 2_PAD_PALMAR.", COMPACT(sources[0], hand_parts), FOR_CONTACT},
    {"secondSrcFinger", "For a midpoint with the first source.", AT(FINGER, sources[1].finger), FOR_CONTACT},
    {"secondSrcLocation", "For a midpoint with the first source.", WORD(sources[1].part, hand_parts), FOR_CONTACT},
    {"secondSrcSide", "For a midpoint with the first source.", WORD(sources[1].aspect, aspects), FOR_CONTACT},
    {"secondSrcContact", "For a midpoint with the first source.", COMPACT(sources[1], hand_parts), FOR_CONTACT},
    {"keepUpdatingContact", "Keeps the contact when the hand changes after the peak.", AT(FLAG, keep_updating_contact), FOR_CONTACT},

    {"handConstellation", "Brings the hands together.", AT(FLAG, constellation), .enables = ENABLES_BY_VALUE},
    {"distanceDirection", "From the destination to the source.", AT(DIRECTION, distance_direction), FOR_CONSTELLATION},
    {"dstFinger", "The finger that is touched.", AT(FINGER, destinations[0].finger), FOR_CONSTELLATION},
    {"dstLocation", "The part of the hand or arm that is touched.", WORD(destinations[0].part, arm_parts), FOR_CONSTELLATION},
    {"dstSide", "The side of that part.", WORD(destinations[0].aspect, aspects), FOR_CONSTELLATION},
    {"dstContact", "Finger, location and side in one.", COMPACT(destinations[0], arm_parts), FOR_CONSTELLATION},
    {"secondDstFinger", "For a midpoint with the first destination.", AT(FINGER, destinations[1].finger), FOR_CONSTELLATION},
    {"secondDstLocation", "For a midpoint with the first destination.", WORD(destinations[1].part, arm_parts), FOR_CONSTELLATION},
    {"secondDstSide", "For a midpoint with the first destination.", WORD(destinations[1].aspect, aspects), FOR_CONSTELLATION},
    {"secondDstContact", "For a midpoint with the first destination.", COMPACT(destinations[1], arm_parts), FOR_CONSTELLATION},

    {"extfidir", "The direction from the wrist to the knuckles.", AT(DIRECTION, extfidirs[0]), .enables = GESTURE_EXTFIDIR},
    {"secondExtfidir", "For a midpoint with extfidir.", AT(DIRECTION, extfidirs[1]), .depends_on = GESTURE_EXTFIDIR},
    {"palmor", "The hand's roll: where the palm would face with the fingers pointing out.", AT(FLAT_DIRECTION, palmors[0]), .enables = GESTURE_PALMOR},
    {"secondPalmor", "For a midpoint with palmor.", AT(FLAT_DIRECTION, palmors[1]), .depends_on = GESTURE_PALMOR},

    {"handshape", "The posture of the fingers.", WORD(fingers.forms[0].shape, handshapes), .enables = GESTURE_HANDSHAPE},
    {"thumbshape", "Replaces the handshape's own thumb.", WORD(fingers.forms[0].thumb, thumbshapes), FOR_HANDSHAPE},
    {"mainBend", "Bends the selected fingers.", WORD(fingers.forms[0].main_bend, bends), FOR_HANDSHAPE},
    {"tco", "Opens the gap between the thumb and the selected fingers.", NUMBER(fingers.forms[0].thumb_opening, -1, 1, 0), FOR_HANDSHAPE},
    {"secondHandshape", "For a midpoint with handshape.", WORD(fingers.forms[1].shape, handshapes), FOR_HANDSHAPE},
    {"secondThumbshape", "For the second handshape.", WORD(fingers.forms[1].thumb, thumbshapes), FOR_HANDSHAPE},
    {"secondMainBend", "For the second handshape.", WORD(fingers.forms[1].main_bend, bends), FOR_HANDSHAPE},
    {"secondtco", "For the second handshape.", NUMBER(fingers.forms[1].thumb_opening, -1, 1, 0), FOR_HANDSHAPE},
    {"specialFingers", "The fingers to select instead of the handshape's own.", AT(FINGERS, fingers.special_fingers), .minimum = 2, FOR_HANDSHAPE},
    {"bend1", "The thumb's bend: a name, three digits or three fractions.", BEND(0)},
    {"bend2", "The index finger's bend.", BEND(1)},
    {"bend3", "The middle finger's bend.", BEND(2)},
    {"bend4", "The ring finger's bend.", BEND(3)},
    {"bend5", "The little finger's bend.", BEND(4)},
    {"mainSplay", "Spreads fingers 2, 4 and 5; 1 is 20 degrees.", SPLAY(main_splay)},
    {"splay1", "Spreads the thumb.", SPLAY(splays[0])},
    {"splay2", "Spreads the index finger.", SPLAY(splays[1])},
    {"splay3", "Spreads the middle finger.", SPLAY(splays[2])},
    {"splay4", "Spreads the ring finger.", SPLAY(splays[3])},
    {"splay5", "Spreads the little finger.", SPLAY(splays[4])},
    {"thumbTarget", "A point on the same hand for the thumb to touch.", AT(CONTACT, fingers.thumb_target), .words = &hand_parts, FOR_HANDSHAPE},
    {"thumbSource", "The part of the thumb that touches it.", WORD(fingers.thumb_source, thumb_sources), FOR_HANDSHAPE},
    {"thumbDistance", "Thumb lengths between the two.", OPTIONAL(fingers.thumb_distance, 0, 1), FOR_HANDSHAPE},
    {"thumbSplay", "How far the thumb stands out while it touches.", OPTIONAL(fingers.thumb_splay, 0, 1), FOR_HANDSHAPE},

    {"motion", "A movement on top of the pose.", WORD(movement.kind, motions), .enables = ENABLES_BY_VALUE},
    {"direction", "A stroke's direction, or a circle's axis.", AT(DIRECTION, movement.directions[0]), FOR_PATH},
    {"secondDirection", "For a midpoint with direction.", AT(DIRECTION, movement.directions[1]), FOR_PATH},
    {"curve", "The side to which an outward stroke would bulge.", AT(FLAT_DIRECTION, movement.curves[0]), FOR_DIRECTED},
    {"secondCurve", "For a midpoint with curve.", AT(FLAT_DIRECTION, movement.curves[1]), FOR_DIRECTED},
    {"curveSize", "The bulge; 1 is 0.375 metres.", NUMBER(movement.curve_size, 0, 1, 0.5), FOR_DIRECTED},
    {"zigzag", "The direction of a zigzag along the path.", AT(DIRECTION, movement.zigzag), FOR_PATH},
    {"zigzagSize", "Metres from its highest point to its lowest.", NUMBER(movement.zigzag_metres, 0, 1, 0.01), FOR_PATH},
    {"zigzagSpeed", "Its oscillations a second.", NUMBER(movement.zigzag_hertz, -20, 20, 2), FOR_PATH},
    {"startAngle", "Degrees round the circle; 0 is up.", NUMBER(movement.start_degrees, -360000, 360000, 0), FOR_CIRCULAR},
    {"endAngle", "Degrees round the circle.", NUMBER(movement.end_degrees, -360000, 360000, 360), FOR_CIRCULAR},
    {"ellipseAxisDirection", "The major axis, as if direction were O; by default L.", AT(FLAT_DIRECTION, movement.ellipse_axis), FOR_CIRCULAR},
    {"ellipseAxisRatio", "Minor axis over major axis.", NUMBER(movement.ellipse_ratio, 0, 10, 1), FOR_CIRCULAR},
    {"speed", "Oscillations a second.", NUMBER(movement.hertz, -20, 20, 3), FOR_WIGGLE},
    {"intensity", "Size of the oscillation.", NUMBER(movement.intensity, 0, 1, 0.3), FOR_WIGGLE},
    {"fingers", "The fingers that play; by default all.", AT(FINGERS, movement.fingers), .minimum = 1, .depends_on = GESTURE_FINGERPLAY},
    {"exemptedFingers", "The fingers that do not.", AT(FINGERS, movement.exempted_fingers), .minimum = 1, .depends_on = GESTURE_FINGERPLAY},
    {"mode", "How the wrist moves: a name, or a sum of 1 (twist), 2 (nod) and 4 (swing).", AT(WRIST_MODE, movement.wrist_mode), .words = &wrist_modes, .depends_on = GESTURE_WRIST},
    {0},
};

const Form behaviour_forms[KIND_COUNT] = {
    [KIND_FACE] = {.tables = {identity_fields, span_fields, hold_fields, shift_fields, face_fields, priority_fields}},
    [KIND_BLINK] = {.tables = {identity_fields, span_fields}},
    [KIND_GAZE] = {.tables = {identity_fields, span_fields, hold_fields, shift_fields, gaze_fields, priority_fields}},
    [KIND_HEAD] = {.tables = {identity_fields, span_fields, hold_fields, stroke_fields, head_fields, priority_fields}},
    [KIND_SPEECH] = {.tables = {identity_fields, span_fields, speech_fields, voice_fields}},
    [KIND_GESTURE] = {.tables = {identity_fields, span_fields, hold_fields, shift_fields, gesture_fields, priority_fields}},
    [KIND_ANIMATION] = {.tables = {identity_fields, span_fields, animation_fields}},
    [KIND_NAMED_GESTURE] = {.tables = {identity_fields, span_fields, hold_fields, stroke_fields, named_gesture_fields, hand_fields, priority_fields}},
    [KIND_POINTING] = {.tables = {identity_fields, span_fields, hold_fields, stroke_fields, pointing_fields, hand_fields}},
    [KIND_SIGN] = {.tables = {sign_fields, span_fields, hold_fields}},
    [KIND_POSTURE] = {.tables = {identity_fields, span_fields, hold_fields, shift_fields, posture_fields}},
    [KIND_STATE] = {.tables = {identity_fields, span_fields, state_fields}},
    [KIND_WAIT] = {.tables = {identity_fields, span_fields}},
    [KIND_CONSTRAINT] = {.tables = {identity_fields, constraint_fields}},
};

const Vocabulary behaviour_types = {"behaviour type", .words = (const Word[]){
    {"face", KIND_FACE}, {"faceLexeme", KIND_FACE}, {"faceFACS", KIND_FACE},
    {"faceEmotion", KIND_FACE}, {"faceVA", KIND_FACE}, {"faceShift", KIND_FACE | TYPE_SHIFTS},
    {"blink", KIND_BLINK},
    {"gaze", KIND_GAZE}, {"gazeShift", KIND_GAZE | TYPE_SHIFTS},
    {"headDirectionShift", KIND_GAZE | TYPE_SHIFTS | TYPE_HEAD_ONLY},
    {"head", KIND_HEAD}, {"speech", KIND_SPEECH}, {"gesture", KIND_GESTURE},
    {"animation", KIND_ANIMATION}, {"pointing", KIND_POINTING}, {"state", KIND_STATE},
    {"posture", KIND_POSTURE}, {"postureShift", KIND_POSTURE | TYPE_SHIFTS},
    {"wait", KIND_WAIT}, {"constraint", KIND_CONSTRAINT}, {"sign", KIND_SIGN},
    {0},
}};

/* ---- Messages ---- */

#undef BASE
#undef TARGET
#define BASE
#define TARGET Envelope

static const Field message_fields[] = {
    {"type", "What kind of message this is.", .type = FIELD_ELSEWHERE},
    {"id", "Names a block. A stop, pause, resume or chunk with an id is for that block alone.", AT(ID, id)},
    {"at", "For bmld render: when the message arrives, in seconds.", AT(TIME, at), RANGE(0, MAX_ARRIVAL_SECONDS), .strict = true},
    {"tag", "Is repeated in the replies to this message. One that would get no reply gets done.", AT(CUSTOM, tag), .read = notation_tag, .make_schema = schema_id},
    {0},
};

static const Field composition_fields[] = {
    {"composition", "How the block joins those before it.", WORD(composition, compositions), .default_value = COMPOSITION_MERGE},
    {0},
};

#define BEHAVIOURS .type = FIELD_ELSEWHERE, .schema = "{'anyOf':[{'$ref':'#/definitions/list'},{'$ref':'#/definitions/behaviour'},{'$ref':'#/definitions/block'}]}"
static const Field block_fields[] = {
    {"start", "Seconds by which every behaviour is delayed.", AT(TIME, start), RANGE(0, MAX_SYNC_SECONDS), .strict = true},
    {"rules", "BML plays the block by the rules of BML 1.0, as a block in XML is.", WORD(rules, rule_sets)},
    {"characterId", "A label, which BML 1.0's feedback repeats.", AT(TEXT, character_id)},
    {"data", "The behaviours.", BEHAVIOURS},
    {"behaviours", "The same as data.", BEHAVIOURS},
    {"behaviors", "The same as data.", BEHAVIOURS},
    {"gloss", "A label, with no effect.", .type = FIELD_LABEL},
    {0},
};

static const Field handle_fields[] = {
    {"handle", "The block that it is for, by the number that accepted gave.", AT(COUNT, handle), RANGE(1, 1e15), .strict = true},
    {0},
};

static const Field chunk_fields[] = {
    {"say", "The next piece of the text, or of the audio's transcript. It may be cut anywhere.", AT(CUSTOM, chunk.say), .read = chunk_read_say, .schema = "{'type':'string'}"},
    CHUNK_FIELDS(MAX_STREAM_SECONDS),
    {"warnings", "From a synthesizer or an aligner, for the speech's sender.", AT(CUSTOM, chunk), .read = chunk_read_warnings, .schema = "{'type':'array','items':{'type':'string'}}"},
    {"relative", "Its times count from its own audio, and not from the speech's.", AT(FLAG, chunk.is_relative)},
    {"last", "Ends the stream.", AT(FLAG, chunk.is_last)},
    {0},
};

static const Field choice_fields[] = {
    CHOICE_FIELDS,
    {0},
};

static const Field hear_fields[] = {
    AUDIO_FIELDS,
    {"activity", "In place of audio: seconds of silence and of voice, in turn.", AT(NUMBERS, activity), RANGE(0, MAX_SYNC_SECONDS), .strict = true},
    {"last", "The other person has finished.", AT(FLAG, chunk.is_last)},
    {0},
};

static const Field target_fields[] = {
    {"name", "By which gaze and pointing name it.", AT(TEXT, name), .required = true},
    {"position", "Metres from the ground between the feet: to the character's left, up, and ahead.", AT(POSITION, position), METRES, .enables = 1},
    {"remove", "Forgets the target.", AT(FLAG, removes), .enables = 1},
    {0},
};

static const Field xml_fields[] = {
    {"text", "A document of BML 1.0 or SiGML. Its replies are JSON.", AT(TEXT, text), .required = true},
    {0},
};

const Form message_forms[] = {
    [MESSAGE_BEHAVIOURS] = {.tables = {message_fields, composition_fields, block_fields}, .other_keys = &behaviour_types},
    [MESSAGE_STOP] = {.tables = {message_fields, handle_fields}},
    [MESSAGE_PAUSE] = {.tables = {message_fields, handle_fields}},
    [MESSAGE_RESUME] = {.tables = {message_fields, handle_fields}},
    [MESSAGE_VOICE] = {.tables = {message_fields, choice_fields}},
    [MESSAGE_CHUNK] = {.tables = {message_fields, handle_fields, chunk_fields}},
    [MESSAGE_HEAR] = {.tables = {message_fields, hear_fields}},
    [MESSAGE_XML] = {.tables = {message_fields, xml_fields}},
    [MESSAGE_TARGET] = {.tables = {message_fields, target_fields}},
    [MESSAGE_TRANSPORT] = {.tables = {message_fields}, .open = true},
};

const Vocabulary message_types = {"message type", .words = (const Word[]){
    {"behaviours", MESSAGE_BEHAVIOURS}, {"stop", MESSAGE_STOP}, {"subscribe", MESSAGE_TRANSPORT},
    {"unsubscribe", MESSAGE_TRANSPORT}, {"avatar", MESSAGE_TRANSPORT}, {"list", MESSAGE_TRANSPORT},
    {"ack", MESSAGE_TRANSPORT}, {"ping", MESSAGE_TRANSPORT}, {"query", MESSAGE_TRANSPORT},
    {"chunk", MESSAGE_CHUNK}, {"hear", MESSAGE_HEAR}, {"target", MESSAGE_TARGET}, {"xml", MESSAGE_XML},
    {"pause", MESSAGE_PAUSE}, {"resume", MESSAGE_RESUME}, {"voice", MESSAGE_VOICE},
    {"behaviors", MESSAGE_BEHAVIOURS}, {"check", MESSAGE_TRANSPORT},
    {0},
}};

const Form lone_behaviour_envelope = {.tables = {message_fields, composition_fields}, .open = true};
const Vocabulary lone_behaviour_keys = {"key", .words = (const Word[]){{"at", 0}, {"composition", 0}, {"tag", 0}, {0}}};

// clang-format on

BehaviourFields default_fields(BehaviourKind kind) {
    BehaviourFields fields = {.behaviour.kind = kind};
    form_fill_defaults(&behaviour_forms[kind], &fields);
    return fields;
}

void gesture_form_prepare(GestureForm *prepared) {
    if (!prepared->is_prepared) {
        *prepared = (GestureForm){true, .index = form_index(&behaviour_forms[KIND_GESTURE])};
        form_fill_defaults(&behaviour_forms[KIND_GESTURE], &prepared->defaults);
    }
}
