/* The named characters. Each is made on first use, woken by a timer of its own when it has
 * something to do, and forgotten when it has gone unused. */
#pragma once

#include "server/engine/tts_queue.h"
#include "server/network/exchange.h"
#include "server/run_queue.h"

typedef TAILQ_HEAD(, RegistryEntry) RegistryEntries;

typedef struct Registry {
    uv_loop_t *loop;
    Exchange *exchange;
    Engine engine;
    int recording; /* a descriptor for the cast to close; at first NONE */
    void *by_name; /* a tsearch tree of roles */
    RegistryEntries unused_plain, unused_changed; /* longest unused first */
    RunQueue run_queue;
    TtsQueue tts_queue;
    uv_timer_t housekeeping;
    BmlTime now;
} Registry;

/* For a zeroed cast whose stage has been initialised. A cast must not be moved. */
void registry_init(Registry *registry, uv_loop_t *loop, Exchange *exchange);

/* Makes that character, whatever the limit, and has it filmed until the cast stops. Call it before
 * any mail. */
void registry_film(Registry *registry, const char *name, Client *client);

/* Acts on one piece of mail from the network, whose message has been parsed. */
void registry_handle(Registry *registry, Mail *mail);

/* Interrupts every block, and lets go of every character as soon as the loop has run. */
void registry_stop(Registry *registry);
