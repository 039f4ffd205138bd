/* <handconfig>, and its split form. */
#include "bml/sigml/grammar.h"
#include "bml/sigml/manual/player.h"
#include "bml/sigml/score/handshape.h"

static void take_direction(const Player *player, Step step, const char *name,
                           const char *second_name) {
    Element element = element_of(player, step.source);
    step.directions[0] = attribute_bearing(element, name);
    step.directions[1] = attribute_bearing(element, second_name);
    if (bearing_is_given(step.directions[0])) {
        player_add(player, step);
    }
}

/* A thumb or a bend alone changes the shape that the hand has. */
static void take_shape(const Player *player, Step step) {
    bool is_named = handshape_is_named(element_of(player, step.source));
    FOR_EACH_HAND(hand) {
        if (player->hands == opposite_hand(hand)) {
            continue;
        }
        const Score *score = player->score;
        int held =
            is_named ? NONE : score_holding(score, hand, score->steps.count).steps[STEP_SHAPE];
        if (!is_named && held == NONE) {
            lowering_warn(player->lowering, step.source,
                          "these fingers are not played: no \"handshape\" is known for them");
            continue;
        }
        step.hand = hand;
        step.shape = is_named ? step.source : score->steps.items[held].shape;
        score_add(player->score, step);
    }
}

void take_handconfig(const Player *player, const XmlNode *node, Stretch time) {
    if (xml_is(node, "split_handconfig")) {
        size_t index = 0;
        GRAMMAR_FOREACH(child, node) {
            Player branch = player_of_branch(player, index++);
            take_handconfig(&branch, child, time);
        }
    } else if (xml_is(node, "handconfig")) {
        if (handshape_is_touched_on(element_of(player, node))) {
            take_shape(player, (Step){STEP_SHAPE, .time = time, .source = node});
        }
        take_direction(player, (Step){STEP_POINTING, .time = time, .source = node}, "extfidir",
                       "second_extfidir");
        take_direction(player, (Step){STEP_ROLL, .time = time, .source = node}, "palmor",
                       "second_palmor");
    }
}
