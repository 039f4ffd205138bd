#include "server/cast.h"

#include "realizer/motion/chance.h"

#include <search.h>
#include <stdio.h>
#include <string.h>

enum { STATUS_OK = 200, STATUS_BAD_REQUEST = 400 };

typedef struct Role {
    char name[MAX_NAME_BYTES + 1]; /* first, so that a name can stand for a role in the tree */
    Cast *cast;
    Actor actor;
    uv_timer_t timer;
} Role;

void cast_init(Cast *cast, uv_loop_t *loop, Stage stage, BmlOptions options) {
    *cast = (Cast){loop, stage, options, .epoch_nanoseconds = uv_hrtime()};
}

static BmlTime now_of(const Cast *cast) {
    return (BmlTime)((uv_hrtime() - cast->epoch_nanoseconds) / NANOSECONDS_A_MICROSECOND);
}

/* A crowd should not blink in unison. The default character keeps the seed, to match `render`. */
static uint64_t seed_for(uint64_t seed, const char *name) {
    for (const char *letter = name; *letter && strcmp(name, DEFAULT_CHARACTER) != 0; letter++) {
        seed = chance_scramble(seed) ^ (unsigned char)*letter;
    }
    return seed;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static Role *role_named(Cast *cast, const char *name) {
    Role *const *found = tfind(name, &cast->by_name, compare_names);
    if (found) {
        return *found;
    }
    Role *role = memory_allocate(sizeof *role);
    snprintf(role->name, sizeof role->name, "%s", name);
    role->cast = cast;
    BmlOptions options = cast->options;
    options.seed = seed_for(options.seed, name);
    actor_init(&role->actor, &cast->stage, role->name, options);
    uv_timer_init(cast->loop, &role->timer);
    role->timer.data = role;
    memory_checked(tsearch(role, &cast->by_name, compare_names));
    return role;
}

static void on_timer(uv_timer_t *timer);

/* libuv counts whole milliseconds, so each wait is worked out afresh from an absolute deadline.
 * It is never 0: libuv would run such a timer again at once, and an overloaded daemon would then
 * never read its mail. */
static void set_timer(Role *role) {
    BmlTime deadline = actor_next_deadline(&role->actor);
    if (deadline == BML_NEVER) {
        uv_timer_stop(&role->timer);
        return;
    }
    BmlTime loop_time = (BmlTime)uv_now(role->cast->loop) * BML_MILLISECOND -
                        (BmlTime)(role->cast->epoch_nanoseconds / NANOSECONDS_A_MICROSECOND);
    BmlTime wait = later(deadline - loop_time, 0) / BML_MILLISECOND + 1;
    uv_timer_start(&role->timer, on_timer, (uint64_t)wait, 0);
}

static void on_timer(uv_timer_t *timer) {
    Role *role = timer->data;
    actor_advance(&role->actor, now_of(role->cast));
    set_timer(role);
}

static void receive(Role *role, Link *link, BmlMessage *message) {
    if (message->at.given && bml_message_is_valid(message)) {
        report_add(&message->report, PATH_KEY(NULL, "at"),
                   "\"at\" is for bmld render; here a message takes effect when it arrives");
    }
    bool done = actor_receive(&role->actor, &link->client, message, now_of(role->cast));
    if (link->is_request) {
        link_answer(link, done ? STATUS_OK : STATUS_BAD_REQUEST);
    }
}

void cast_handle(Cast *cast, Mail *mail) {
    Link *link = mail->link;
    Role *role = role_named(cast, link->character);
    if (mail->kind == MAIL_MESSAGE) {
        receive(role, link, mail->message);
    } else if (mail->kind == MAIL_OPENED && !link->is_request) {
        actor_join(&role->actor, &link->client);
    } else if (mail->kind == MAIL_CLOSED && !link->is_request) {
        actor_leave(&link->client);
    }
    set_timer(role);
}

void cast_stop(Cast *cast) {
    ARRAY_FOREACH(actor, cast->stage.actors) {
        actor_stop(*actor, now_of(cast));
        uv_close((uv_handle_t *)&role_named(cast, (*actor)->name)->timer, NULL);
    }
}

static void role_destroy(void *role) {
    actor_clear(&((Role *)role)->actor);
    free(role);
}

void cast_clear(Cast *cast) {
    tdestroy(cast->by_name, role_destroy);
    free(cast->stage.actors.items);
}
