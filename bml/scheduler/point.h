/* Finds the point of a behaviour that a reference names. This is the one way to do so, whether the
 * behaviour's block has only numbers, is being scheduled, or has ended. */
#pragma once

#include "bml/model/behaviour.h"
#include "bml/model/playback.h"

/* The points that one behaviour offers. It borrows what it points to. */
typedef struct {
    BehaviourKind kind;
    const BmlTime *sync; /* SYNC_COUNT times from the block's start; NULL for no behaviour */
    const Marks *marks;  /* the words and marks of a voice, or NULL */
    const VoicePlayback *playback; /* times them; if NULL, they count from the behaviour's start */
} PointSet;

/* A sync point, or a word or mark, which counts from SYNC_START. */
typedef struct {
    enum { POINT_ABSENT, POINT_AWAITED /* a stream may yet bring it */, POINT_FOUND } status;
    Sync sync;
    const Mark *mark;
    BmlTime offset; /* the reference's own */
} Point;

Point point_find(PointSet set, const Reference *reference);

/* How long after its sync point a found point is, or BML_NEVER until its audio has come. */
BmlTime point_offset(PointSet set, Point point);

/* The point's time from the block's start, or BML_NEVER while that is not known. */
BmlTime point_time(PointSet set, Point point);

/* The result of looking for a point in other blocks. */
typedef struct {
    enum {
        MATCH_NO_BEHAVIOUR,
        MATCH_NO_POINT,
        MATCH_REMOVED,   /* its block was, or is about to be, before the point's time was known */
        MATCH_CUT_OFF,   /* its block was stopped before the point */
        MATCH_FORGOTTEN, /* its block has ended, and is remembered only in part */
        MATCH_FOUND,
    } outcome;
    BmlTime time;         /* if found: on the character's clock, or BML_NEVER while not known */
    uint64_t block;       /* if found: the block's serial, */
    const char *block_id; /* and its id */
} Match;
