#include "bml/scheduler/point.h"

#include <assert.h>

Point point_find(PointSet set, const Reference *reference) {
    Sync sync = sync_named(set.kind, reference->point);
    if (sync != SYNC_COUNT || !set.marks) {
        return (Point){sync != SYNC_COUNT ? POINT_FOUND : POINT_ABSENT, sync,
                       .offset = reference->offset};
    }
    const Mark *whole = reference->offset ? marks_find(set.marks, reference->whole_point) : NULL;
    const Mark *mark = whole ? whole : marks_find(set.marks, reference->point);
    if (mark) {
        return (Point){POINT_FOUND, SYNC_START, mark, whole ? 0 : reference->offset};
    }
    const Voice *voice = set.playback ? set.playback->voice : NULL;
    bool may_come = voice && !voice->is_complete && voice->source != SOURCE_TEXT;
    return (Point){.status = may_come ? POINT_AWAITED : POINT_ABSENT};
}

BmlTime point_offset(PointSet set, Point point) {
    assert(point.status == POINT_FOUND);
    BmlTime offset = point.mark ? point.mark->time : 0;
    if (point.mark && set.playback) {
        offset = playback_offset(set.playback, voice_mark_time(set.playback->voice, point.mark));
    }
    return time_is_known(offset) ? offset + point.offset : BML_NEVER;
}

BmlTime point_time(PointSet set, Point point) {
    BmlTime offset = point.status == POINT_FOUND ? point_offset(set, point) : BML_NEVER;
    return time_is_known(offset) && time_is_known(set.sync[point.sync])
               ? set.sync[point.sync] + offset
               : BML_NEVER;
}
