/* <sign_manual>: a posture and its motions, or several of those in a row. */
#include "bml/sigml/grammar.h"
#include "bml/sigml/manual/player.h"

static const double transition_seconds = 0.35, still_seconds = 0.3;
static const size_t most_strokes = 64; /* that a hand follows at once */

/* A part of a sign has the flags of the whole, unless it gives its own. */
static bool inherited_flag(Lowering *lowering, const XmlNode *manual, const char *name) {
    while (!xml_attribute(manual, name) && xml_is(manual->parent, "sign_manual")) {
        manual = manual->parent;
    }
    return attribute_flag((Element){lowering, manual}, name);
}

static Player player_of(Lowering *lowering, Score *score, const XmlNode *manual, Stretch approach) {
    Symmetry symmetry = {inherited_flag(lowering, manual, "lr_symm"),
                         inherited_flag(lowering, manual, "ud_symm"),
                         inherited_flag(lowering, manual, "oi_symm")};
    Side alone = inherited_flag(lowering, manual, "nondominant") ? SIDE_LEFT : SIDE_RIGHT;
    bool is_opposed = inherited_flag(lowering, manual, "outofphase");
    return (Player){
        lowering, score,      inherited_flag(lowering, manual, "both_hands") ? SIDE_BOTH : alone,
        symmetry, is_opposed, is_opposed,
        approach};
}

/* A hand that has a posture of its own is in the sign, though it may not move. */
static bool poses_both(const XmlNode *manual) {
    GRAMMAR_FOREACH(child, manual) {
        if (xml_is(child, "split_handconfig") || xml_is(child, "split_location")) {
            return true;
        }
    }
    return false;
}

static bool uses(const Score *score, size_t first, Side hand) {
    FOR_STEPS_FROM(step, score, first) {
        if (step->hand == hand || step->kind == STEP_MEETING) {
            return true;
        }
    }
    return false;
}

/* A hand that the part uses and has not placed goes in front of the chest. One that the part does
 * not use is let go. */
static void settle_hands(const Player *player, const XmlNode *manual, size_t first, size_t posed) {
    Score *score = player->score;
    bool holds_over = attribute_flag(element_of(player, manual), "holdover");
    FOR_EACH_HAND(hand) {
        if (!uses(score, first, hand) && !holds_over) {
            score_release(score, hand, player->approach.start);
        } else if (uses(score, first, hand) &&
                   score_holding(score, hand, posed).steps[STEP_PLACE] == NONE) {
            score_add(score, (Step){STEP_PLACE, hand, player->approach, .source = manual,
                                    .locus = locus_neutral(hand)});
        }
        if (score_holding(score, hand, score->steps.count).stroke_count > most_strokes) {
            lowering_warn(player->lowering, manual,
                          "a hand makes only the first %zu strokes from one location",
                          most_strokes);
        }
    }
}

static double play_part(Lowering *lowering, Score *score, const XmlNode *manual, Stretch approach) {
    Player player = player_of(lowering, score, manual, approach);
    Player posing = player;
    posing.hands = poses_both(manual) && player.hands == SIDE_RIGHT ? SIDE_BOTH : player.hands;
    size_t first = score->steps.count;
    GRAMMAR_FOREACH(child, manual) {
        take_handconfig(&posing, child, approach);
    }
    GRAMMAR_FOREACH(child, manual) {
        take_location(&player, child, approach);
    }
    size_t posed = score->steps.count;
    double end = play_sequence(&player, manual, approach.end);
    settle_hands(&player, manual, first, posed);
    return end > approach.end ? end : end + still_seconds;
}

static bool has_own_content(const XmlNode *manual) {
    GRAMMAR_FOREACH(child, manual) {
        if (!xml_is(child, "sign_manual")) {
            return true;
        }
    }
    return false;
}

double play_manual(Lowering *lowering, Score *score, const XmlNode *manual, Stretch approach) {
    double end = approach.start;
    if (has_own_content(manual)) {
        end = play_part(lowering, score, manual, approach);
    }
    GRAMMAR_FOREACH(part, manual) {
        if (xml_is(part, "sign_manual") && !score->is_overfull) {
            Stretch next = {end, end + transition_seconds};
            end = play_manual(lowering, score, part, end > approach.start ? next : approach);
        }
    }
    return end;
}
