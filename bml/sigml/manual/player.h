/* Reading a <sign_manual> into a score. Each `play_` function adds the steps of one element, which
 * begins at `start` seconds, and returns when it ends. */
#pragma once

#include "bml/sigml/attributes.h"
#include "bml/sigml/score/score.h"

/* What an element takes from those round it. */
typedef struct {
    Lowering *lowering;
    Score *score;
    Side hands;        /* SIDE_BOTH: the right does as is written, and the left by `symmetry` */
    Symmetry symmetry; /* of motions */
    bool opposes_lines, opposes_cycles; /* the left hand is half a turn behind */
    Stretch approach;                   /* in which the hands took their first posture */
} Player;

static inline Element element_of(const Player *player, const XmlNode *node) {
    return (Element){player->lowering, node};
}

/* Adds the step for the player's hand, or for each. */
static inline void player_add(const Player *player, Step step) {
    step.hand = player->hands == SIDE_LEFT ? SIDE_LEFT : SIDE_RIGHT;
    score_add(player->score, step);
    if (player->hands == SIDE_BOTH) {
        score_add(player->score, step_mirrored(step, player->symmetry));
    }
}

/* The player of the first or second child of a split_ element. */
static inline Player player_of_branch(const Player *player, size_t index) {
    Player branch = *player;
    branch.hands = index == 0 ? SIDE_RIGHT : SIDE_LEFT;
    return branch;
}

/* The hands reach their first posture over `approach`, and are not released from their last. */
double play_manual(Lowering *lowering, Score *score, const XmlNode *manual, Stretch approach);

/* Any motion. */
double play_motion(const Player *player, const XmlNode *node, double start);

/* Motions that have no parts. */
double play_line(const Player *player, const XmlNode *node, double start);
double play_circle(const Player *player, const XmlNode *node, double start);
double play_cross(const Player *player, const XmlNode *node, double start);
double play_wrist(const Player *player, const XmlNode *node, double start);
double play_fingers(const Player *player, const XmlNode *node, double start);

double play_repetition(const Player *player, const XmlNode *node, double start);

/* The motions among the children of `node`, in a row. */
double play_sequence(const Player *player, const XmlNode *node, double start);

bool is_motion(const XmlNode *node);

/* These take the posture over `time`. Each passes over an element that is not of its kind. */
void take_handconfig(const Player *player, const XmlNode *node, Stretch time);
void take_location(const Player *player, const XmlNode *node, Stretch time);
