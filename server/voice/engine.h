/* An engine's process, and the lines of JSON that pass to and from it. Everything here blocks.
 * Each `char *` result is NULL, or an error that names the engine, which the caller frees. */
#pragma once

#include "base/memory.h"

#include <cJSON.h>
#include <stdbool.h>
#include <sys/types.h>

#define ANY "*" /* as a voice's name or language */

enum { MAX_VOICE_NAME_BYTES = 100 };

typedef struct VoiceEngine {
    char *name;
    ARRAY(char *) command; /* the program's path, and its arguments */
    bool needs_api_key;

    /* As it first listed them. Each has a `name`, and a `lang` that is an array of tags. */
    cJSON *voices;

    pid_t pid;          /* 0 unless it is running */
    int input[2];       /* the reading end is kept open, so that no write raises SIGPIPE */
    int output;         /* of the engine */
    ARRAY(char) unread; /* of its output */

    /* Since the last request. */
    size_t byte_count, line_count;
    int64_t asked_ms;
} VoiceEngine;

/* Stops it, and frees its members. */
void engine_clear(VoiceEngine *engine);

/* Starts it and waits for its voices, unless it is running. It is killed if this thread ends. */
char *engine_start(VoiceEngine *engine);

/* Kills it and its children, if it is running. */
void engine_stop(VoiceEngine *engine);

/* Starts it if need be. Deletes the request. */
char *engine_send(VoiceEngine *engine, cJSON *request);

/* The next line's object, which the caller deletes. The engine's own `error` is given as one. */
char *engine_receive(VoiceEngine *engine, cJSON **answer);

/* Stops it, and returns an error that begins with its name. */
char *engine_fail(VoiceEngine *engine, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* An engine's own message, on one line and of a bounded length, after its name. */
char *engine_quote(const VoiceEngine *engine, const char *message) __attribute__((returns_nonnull));
