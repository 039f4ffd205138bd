/* The named characters. Each is made on first use, woken by a timer of its own when it has
 * something to do, and forgotten when it has gone unused. */
#pragma once

#include "server/exchange.h"
#include "server/stage/rota.h"
#include "server/voice/prompter.h"

typedef TAILQ_HEAD(, Role) Roles;

typedef struct Cast {
    uv_loop_t *loop;
    Exchange *exchange;
    Stage stage;
    int recording;                      /* a descriptor for the cast to close; at first NONE */
    void *by_name;                      /* a tsearch tree of roles */
    Roles unused_plain, unused_changed; /* longest unused first */
    Rota rota;
    Prompter prompter;
    uv_timer_t housekeeping;
    BmlTime now;
} Cast;

/* For a zeroed cast whose stage has been initialised. A cast must not be moved. */
void cast_init(Cast *cast, uv_loop_t *loop, Exchange *exchange);

/* Makes that character, whatever the limit, and has it filmed until the cast stops. Call it before
 * any mail. */
void cast_film(Cast *cast, const char *name, Client *client);

/* Acts on one piece of mail from the network, whose message has been parsed. */
void cast_handle(Cast *cast, Mail *mail);

/* Interrupts every block, and lets go of every character as soon as the loop has run. */
void cast_stop(Cast *cast);
