#include "server/stage/cast.h"

#include "server/journal/log.h"
#include "server/journal/recording.h"
#include "server/wire/writing.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HOUSEKEEPING_MILLISECONDS = 250, MOST_RECLAIMED_AT_ONCE = 1000 };

/* A `list` costs as much of a client's allowance as one message for so many characters. */
static const double characters_a_message = 10;

/* A character that has waited longer than this for its turn loses the rest from its clock. Were it
 * to catch up, each turn would take longer than the last, and stall everyone. */
static const BmlTime longest_wait = MILLISECONDS(100);

typedef struct Role {
    char name[MAX_NAME_BYTES + 1]; /* first, so that a name can stand for a role in the tree */
    Cast *cast;
    Actor actor;
    uv_timer_t timer;
    Turn turn;
    BmlTime lag; /* of its clock, behind the daemon's */
    size_t links;
    Allowance senders_posts, watchers_posts; /* since a POST's connection does not last */
    Roles *unused;                           /* the list that it is on, or NULL */
    BmlTime unused_since;
    TAILQ_ENTRY(Role) link;
} Role;

/* Never the same twice, so that a recording's times also give the order of frames and messages. */
static BmlTime tick(Cast *cast) {
    cast->now = later(uptime(), cast->now + 1);
    return cast->now;
}

static BmlTime time_of(const Role *role) {
    return role->cast->now - role->lag;
}

static void record(Cast *cast, RecordedEntry entry) {
    if (cast->recording != NONE && !recording_add(cast->recording, entry)) {
        log_event("recording_ended", "cause=%s", log_quote(strerror(errno)).text);
        metric_add(&cast->stage.steward->metrics, METRIC_RECORDING_FAILURES, 1);
        close(cast->recording);
        cast->recording = NONE;
    }
}

/* ---- Waking ---- */

static void mark_unused(Role *role, bool is_unused) {
    if (is_unused && !role->unused) {
        role->unused =
            role->actor.has_changed ? &role->cast->unused_changed : &role->cast->unused_plain;
        role->unused_since = role->cast->now;
        TAILQ_INSERT_TAIL(role->unused, role, link);
    } else if (!is_unused && role->unused) {
        TAILQ_REMOVE(role->unused, role, link);
        role->unused = NULL;
    }
}

static void on_timer(uv_timer_t *timer) {
    Role *role = timer->data;
    rota_enter(&role->cast->rota, &role->turn);
}

/* libuv counts whole milliseconds, so each wait is worked out afresh from an absolute deadline.
 * It is never 0: libuv would run such a timer again at once, and an overloaded daemon would then
 * never read its mail. */
static void set_timer(Role *role) {
    BmlTime deadline = actor_next_deadline(&role->actor);
    mark_unused(role, deadline == BML_NEVER && role->links == 0 &&
                          strcmp(role->name, DEFAULT_CHARACTER) != 0);
    if (deadline == BML_NEVER) {
        uv_timer_stop(&role->timer);
        return;
    }
    BmlTime wait =
        later(deadline + role->lag - uptime_of_loop(role->cast->loop), 0) / BML_MILLISECOND + 1;
    uv_timer_start(&role->timer, on_timer, (uint64_t)wait, 0);
}

static void end_wait(Role *role) {
    BmlTime lost = rota_withdraw(&role->cast->rota, &role->turn) - longest_wait;
    if (lost <= 0) {
        return;
    }
    if (role->lag == 0) {
        log_event("slowed", "character=%s", log_quote(role->name).text);
    }
    role->lag += lost;
    metric_add(&role->cast->stage.steward->metrics, METRIC_SLOWED_TURNS, 1);
}

static void take_turn(Turn *turn) {
    Role *role = OWNER_OF(turn, Role, turn);
    tick(role->cast);
    metrics_note_lateness(&role->cast->stage.steward->metrics,
                          later(time_of(role) - actor_next_deadline(&role->actor), 0));
    end_wait(role);
    actor_advance(&role->actor, time_of(role));
    set_timer(role);
}

/* ---- Coming and going ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static void free_role(uv_handle_t *timer) {
    free(timer->data);
}

static void retire(Role *role) {
    mark_unused(role, false);
    tdelete(role, &role->cast->by_name, compare_names);
    actor_clear(&role->actor);
    uv_close((uv_handle_t *)&role->timer, free_role);
}

static void reclaim(Role *role) {
    Cast *cast = role->cast;
    if (role->actor.has_changed) {
        log_event("reclaimed", "character=%s", log_quote(role->name).text);
    }
    record(cast, (RecordedEntry){RECORDED_RECLAIMED, time_of(role), .character = role->name});
    metric_add(&cast->stage.steward->metrics, METRIC_CHARACTERS_RECLAIMED, 1);
    retire(role);
}

static void reclaim_overdue(Cast *cast, Roles *unused, Limit patience) {
    BmlTime cutoff = cast->now - cast->stage.steward->limits.of[patience] * BML_SECOND;
    for (int count = 0; count < MOST_RECLAIMED_AT_ONCE && !TAILQ_EMPTY(unused) &&
                        TAILQ_FIRST(unused)->unused_since <= cutoff;
         count++) {
        reclaim(TAILQ_FIRST(unused));
    }
}

static void on_housekeeping(uv_timer_t *timer) {
    Cast *cast = timer->data;
    cast->stage.steward->metrics.heartbeat = tick(cast);
    reclaim_overdue(cast, &cast->unused_plain, LIMIT_UNUSED);
    reclaim_overdue(cast, &cast->unused_changed, LIMIT_UNUSED_SHIFTED);
}

/* There is always room for the default character, and a watcher never costs anyone a shift. */
static bool make_room(Cast *cast, const Link *link) {
    const Steward *steward = cast->stage.steward;
    if (metric_read(&steward->metrics, METRIC_CHARACTERS) < steward->limits.of[LIMIT_CHARACTERS] ||
        strcmp(link->character, DEFAULT_CHARACTER) == 0) {
        return true;
    }
    Role *unused = TAILQ_FIRST(&cast->unused_plain);
    unused = !unused && link->may_send ? TAILQ_FIRST(&cast->unused_changed) : unused;
    if (unused) {
        reclaim(unused);
    }
    return unused != NULL;
}

static Role *find_role(const Cast *cast, const char *name) {
    Role *const *found = tfind(name, &cast->by_name, compare_names);
    return found ? *found : NULL;
}

static Role *add_role(Cast *cast, const char *name) {
    Role *role = memory_allocate(sizeof *role);
    snprintf(role->name, sizeof role->name, "%s", name);
    role->cast = cast;
    actor_init(&role->actor, &cast->stage, role->name);
    uv_timer_init(cast->loop, &role->timer);
    role->timer.data = role;
    memory_checked(tsearch(role, &cast->by_name, compare_names));
    return role;
}

/* NULL if there is no room for a new one. */
static Role *role_for(Cast *cast, const Link *link) {
    Role *role = find_role(cast, link->character);
    return role || !make_room(cast, link) ? role : add_role(cast, link->character);
}

/* ---- The voice ---- */

static BmlMessage *read_voice(BmlBytes chunk) {
    Language language = {0};
    Limits highest = limits_highest();
    limits_apply(&highest, &language.dialect);
    return chunk.data ? message_parse(&language, chunk.data, chunk.length)
                      : message_create_refusal(
                            "the voice failed on this text, and has been started again");
}

static void on_delivered(Prompter *prompter, Delivered delivered) {
    Cast *cast = OWNER_OF(prompter, Cast, prompter);
    Role *role = OWNER_OF(delivered.actor, Role, actor);
    BmlMessage *message = read_voice(delivered.chunk);
    message->ticket = delivered.ticket;
    tick(cast);
    end_wait(role);
    bool done = actor_voice(&role->actor, message, time_of(role));
    metric_add(&cast->stage.steward->metrics, done ? METRIC_SENTENCES : METRIC_VOICE_FAILURES, 1);
    if (cast->recording != NONE) {
        char *quoted =
            json_quote(done ? delivered.chunk.data : message->report.issues.items->message);
        record(cast, (RecordedEntry){done ? RECORDED_VOICED : RECORDED_UNVOICED, time_of(role),
                                     role->name, quoted, delivered.ticket});
        free(quoted);
    }
    bml_message_destroy(message);
    set_timer(role);
}

/* ---- The whole cast ---- */

void cast_init(Cast *cast, uv_loop_t *loop, Exchange *exchange) {
    cast->loop = loop;
    cast->exchange = exchange;
    cast->recording = NONE;
    TAILQ_INIT(&cast->unused_plain);
    TAILQ_INIT(&cast->unused_changed);
    prompter_init(&cast->prompter, loop, &cast->stage, on_delivered);
    rota_init(&cast->rota, loop, take_turn);
    uv_timer_init(loop, &cast->housekeeping);
    cast->housekeeping.data = cast;
    uv_timer_start(&cast->housekeeping, on_housekeeping, 0, HOUSEKEEPING_MILLISECONDS);
}

void cast_film(Cast *cast, const char *name, Client *client) {
    Role *role = find_role(cast, name);
    role = role ? role : add_role(cast, name);
    tick(cast);
    actor_film(&role->actor, client, time_of(role));
    set_timer(role);
}

void cast_stop(Cast *cast) {
    tick(cast);
    record(cast, (RecordedEntry){RECORDED_STOPPED, .time = cast->now});
    while (!TAILQ_EMPTY(&cast->stage.actors)) {
        Role *role = OWNER_OF(TAILQ_FIRST(&cast->stage.actors), Role, actor);
        end_wait(role);
        if (role->lag > 0) {
            record(cast, (RecordedEntry){RECORDED_STOPPED, time_of(role), .character = role->name});
        }
        actor_stop(&role->actor, time_of(role));
        retire(role);
    }
    prompter_close(&cast->prompter);
    rota_close(&cast->rota);
    uv_close((uv_handle_t *)&cast->housekeeping, NULL);
    if (cast->recording != NONE) {
        close(cast->recording);
    }
}

/* ---- Mail ---- */

static void attach(Cast *cast, Link *link) {
    link->role = role_for(cast, link);
    if (!link->role) {
        link_turn_away(link,
                       steward_refuse(cast->stage.steward, LIMIT_CHARACTERS, link->character));
        return;
    }
    link->role->links++;
    if (!link->is_request) {
        audience_join(&link->role->actor.audience, &link->client);
    }
}

static void detach(Link *link) {
    link->role->links--;
    if (!link->is_request) {
        audience_leave(&link->role->actor.audience, &link->client);
    }
}

/* These keep a connection in step, and cost less to handle than to refuse. */
static bool is_upkeep(const BmlMessage *message) {
    return message->kind == MESSAGE_ACK || message->kind == MESSAGE_PING;
}

static Allowance *allowance_of(Link *link) {
    if (!link->is_request) {
        return &link->allowance;
    }
    return link->may_send ? &link->role->senders_posts : &link->role->watchers_posts;
}

/* Refuses a message that its sender may not send now, and returns the HTTP status that says so. */
static Status screen(Cast *cast, Link *link, BmlMessage *message) {
    Steward *steward = cast->stage.steward;
    double characters = (double)metric_read(&steward->metrics, METRIC_CHARACTERS);
    double cost = 1 + (message->kind == MESSAGE_LIST ? characters / characters_a_message : 0);
    if (!is_upkeep(message) && !allowance_take(allowance_of(link), cost,
                                               (double)steward->limits.of[LIMIT_RATE], cast->now)) {
        report_add(message_refuse(message), NULL, "%s",
                   steward_refuse(steward, LIMIT_RATE, link->character).text);
        return STATUS_TOO_MANY_REQUESTS;
    }
    if (message_acts(message) && !link->may_send) {
        metric_add(&steward->metrics, METRIC_DENIALS, 1);
        report_add(message_refuse(message), NULL, "%s", watchers_refusal);
        return STATUS_FORBIDDEN;
    }
    return STATUS_OK;
}

static void receive(Cast *cast, Link *link, Mail *mail) {
    Metrics *metrics = &cast->stage.steward->metrics;
    BmlMessage *message = mail->message;
    Status status = screen(cast, link, message);
    if (message->at.given && bml_message_is_valid(message)) {
        report_add(&message->report, PATH_KEY(NULL, "at"),
                   "\"at\" is for bmld render; here a message takes effect when it arrives");
    }
    end_wait(link->role);
    bool done = actor_receive(&link->role->actor, &link->client, message, time_of(link->role));
    metric_add(metrics, METRIC_MESSAGES, 1);
    metric_add(metrics, METRIC_ERRORS, !done);
    if (status == STATUS_OK && link->may_send && !is_upkeep(message)) {
        record(cast,
               (RecordedEntry){done ? RECORDED_MESSAGE : RECORDED_REFUSED, time_of(link->role),
                               link->character, .message = mail->quoted});
    }
    if (link->is_request) {
        link_answer(link, status == STATUS_OK && !done ? STATUS_BAD_REQUEST : status);
    }
}

void cast_handle(Cast *cast, Mail *mail) {
    Link *link = mail->link;
    tick(cast);
    if (mail->kind == MAIL_OPENED) {
        attach(cast, link);
    } else if (link->role && mail->kind == MAIL_CLOSED) {
        detach(link);
    } else if (link->role && !link->is_dismissed) {
        receive(cast, link, mail);
    }
    if (link->role && !link->role->turn.rank) {
        set_timer(link->role);
    }
    prompter_go_on(&cast->prompter);
}
