/* The named characters. Each is created on first use, woken by its own timer when it has something
 * to do, and reclaimed when it has been unused for long enough. */
#pragma once

#include "server/engine/instance.h"
#include "server/network/connection.h"
#include "server/run_queue.h"
#include "server/voice/pool.h"

typedef TAILQ_HEAD(, RegistryEntry) RegistryEntries;

typedef struct Registry {
    uv_loop_t *loop;
    MessageBus *bus;
    Engine engine;
    int recording; /* a file descriptor, which the registry closes; or NONE */
    void *by_name; /* a tsearch tree of RegistryEntry */
    RegistryEntries unused_plain, unused_changed; /* oldest first; see Instance.has_changed */
    RunQueue run_queue;
    uv_timer_t housekeeping;
    BmlTime now;
    VoicePool voices;
} Registry;

/* A registry must not be moved once initialised. */
void registry_init(Registry *registry, uv_loop_t *loop, MessageBus *bus, const Resources *resources,
                   size_t max_voice_workers);

/* Creates the character, even past --max-characters, and calls the client's `on_frame` for each of
 * its frames until the registry stops. Call it before any item is handled. */
void registry_add_sampler(Registry *registry, const char *name, Client *client);

/* Handles one item of a connection's inbox. A message must have been parsed. */
void registry_handle(Registry *registry, InboxItem *item);

/* Interrupts every block and removes every character. Run the loop afterwards, to free them. */
void registry_stop(Registry *registry);
