#include "realizer/planner/choice.h"

#include "bml/model/composite.h"

void recent_add(RecentGestures *recent, Choice choice, BmlTime time) {
    memmove(recent->made + 1, recent->made, sizeof recent->made - sizeof *recent->made);
    recent->made->script = choice.entry->script;
    recent->made->time = time;
}

BmlTime recent_time(const RecentGestures *recent, const LexiconEntry *gesture) {
    for (size_t i = 0; i < REMEMBERED_GESTURES; i++) {
        if (recent->made[i].script == gesture->script) {
            return recent->made[i].time;
        }
    }
    return -FOREVER;
}

static Choice describe(const LexiconEntry *entry) {
    BmlTime phases[SYNC_COUNT];
    composite_find_phases(entry->script, phases);
    Choice choice = {entry, .stroke = phases[SYNC_STROKE]};
    ARRAY_FOREACH(part, entry->script->behaviours) {
        if (behaviour_has_part(part, GESTURE_PLAYED_BY_ARM)) {
            choice.follow_through =
                later(choice.follow_through, part->sync[SYNC_READY] - choice.stroke);
            choice.is_two_handed |= hand_includes(part->gesture.hand, SIDE_RIGHT, SIDE_LEFT);
        }
    }
    return choice;
}

static const LexiconEntry *gesture_at(const Speaker *speaker, int entry) {
    return &speaker->repertoire->gestures.entries.items[entry];
}

Choice choice_draw(Speaker *speaker, const GestureChoices *choices, const RecentGestures *recent) {
    const float least_liking = 0.1F;
    const float recent_share = 0.04F;
    const LexiconEntry *chosen = NULL;
    float total = 0;
    for (const int *entry = choices->entries; entry < choices->entries + choices->count; entry++) {
        const LexiconEntry *gesture = gesture_at(speaker, *entry);
        float liking = (float)random_unit(speaker->writer.seed, RANDOM_LIKING, *entry);
        float weight = (least_liking + liking * square(liking)) *
                       (recent_time(recent, gesture) > 0 ? recent_share : 1);
        total += weight;
        chosen = plan_chance(&speaker->writer, weight / total) || !chosen ? gesture : chosen;
    }
    return chosen ? describe(chosen) : (Choice){0};
}

Choice choice_in_turn(const Speaker *speaker, const GestureChoices *choices, unsigned turn) {
    return choices->count > 0
               ? describe(gesture_at(speaker, choices->entries[turn % (unsigned)choices->count]))
               : (Choice){0};
}
