#include "server/intake.h"

#include "base/json/syntax.h"
#include "bml/xml/encoding.h"
#include "server/protocol/writing.h"

#include <malloc.h>
#include <string.h>

enum { LONG_MESSAGE_BYTES = 64 * 1024, TRIMMING_BYTES = 256 * 1024 };

/* A burst of messages is read in slices, so that frames go out in between. */
static const BmlTime slice = MILLISECONDS(1);

/* A recording is UTF-8, whatever the encoding in which XML arrived. */
static char *quote(BmlBytes text) {
    BmlBytes decoded = xml_begins(text) ? xml_decode_quietly(text) : (BmlBytes){0};
    text = decoded.data ? decoded : text;
    bool is_text = strlen(text.data) == text.length && text_is_utf8(text.data);
    char *quoted = is_text ? json_quote(text.data) : NULL;
    free((char *)decoded.data);
    return quoted;
}

static void parse(const Intake *intake, Mail *mail) {
    mail->request =
        request_parse(intake->context, (BmlBytes){mail->text, mail->length}, (TextPosition){1, 1});
    if (intake->quotes) {
        mail->quoted = quote((BmlBytes){mail->text, mail->length});
    }
}

/* ---- Long messages ---- */

/* A tree of JSON is up to forty times its text, and the allocator would keep all of that. */
static void on_work(uv_work_t *work) {
    const Lane *lane = OWNER_OF(work, Lane, work);
    Mail *mail = work->data;
    parse(lane->intake, mail);
    if (mail->length > TRIMMING_BYTES) {
        malloc_trim(0);
    }
}

static void on_work_done(uv_work_t *work, int status);

static void begin_work(Lane *lane) {
    lane->work.data = STAILQ_FIRST(&lane->mail);
    uv_queue_work(lane->intake->doorbell.loop, &lane->work, on_work, on_work_done);
}

static void on_work_done(uv_work_t *work, int status) {
    (void)status;
    Lane *lane = OWNER_OF(work, Lane, work);
    const Intake *intake = lane->intake;
    do {
        Mail *mail = STAILQ_FIRST(&lane->mail);
        STAILQ_REMOVE_HEAD(&lane->mail, next);
        if (!intake->is_stopped) {
            registry_handle(intake->registry, mail);
        }
        mail_finish(mail);
    } while (intake->is_stopped && !STAILQ_EMPTY(&lane->mail));
    if (!STAILQ_EMPTY(&lane->mail)) {
        begin_work(lane);
    }
}

static void join_lane(Lane *lane, Mail *mail) {
    bool is_idle = STAILQ_EMPTY(&lane->mail);
    STAILQ_INSERT_TAIL(&lane->mail, mail, next);
    if (is_idle) {
        begin_work(lane);
    }
}

/* ---- All mail ---- */

static void take(Intake *intake, Mail *mail) {
    if (mail->length > SHORT_MESSAGE_BYTES) {
        join_lane(mail->length > LONG_MESSAGE_BYTES ? &intake->huge_lane : &intake->long_lane,
                  mail);
        return;
    }
    if (mail->text) {
        parse(intake, mail);
    }
    registry_handle(intake->registry, mail);
    mail_finish(mail);
}

static void on_doorbell(uv_async_t *doorbell) {
    Intake *intake = doorbell->data;
    BmlTime deadline = uptime() + slice;
    for (Mail *mail = NULL; (mail = exchange_take_mail(intake->registry->exchange));) {
        take(intake, mail);
        if (uptime() > deadline) {
            uv_async_send(doorbell);
            return;
        }
    }
}

void intake_init(Intake *intake, uv_loop_t *loop, Registry *registry, const BmlContext *context,
                 bool quotes) {
    *intake = (Intake){registry, context, .quotes = quotes};
    intake->long_lane.intake = intake->huge_lane.intake = intake;
    STAILQ_INIT(&intake->long_lane.mail);
    STAILQ_INIT(&intake->huge_lane.mail);
    uv_async_init(loop, &intake->doorbell, on_doorbell);
    intake->doorbell.data = intake;
}

void intake_stop(Intake *intake) {
    intake->is_stopped = true;
    exchange_remove_doorbell(intake->registry->exchange);
    uv_close((uv_handle_t *)&intake->doorbell, NULL);
}
