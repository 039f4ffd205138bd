#include "server/intake.h"

#include "bml/json/syntax.h"
#include "server/wire/writing.h"

#include <malloc.h>
#include <string.h>

enum { LONGEST_SHORT_BYTES = 4096, TRIMMING_BYTES = 256 * 1024 };

/* A burst of messages is read in slices, so that frames go out in between. */
static const BmlTime slice = MILLISECONDS(1);

static void parse(const Intake *intake, Mail *mail) {
    mail->message = bml_message_parse_in(intake->dialect, mail->text, mail->length);
    if (intake->quotes && strlen(mail->text) == mail->length && text_is_utf8(mail->text)) {
        mail->quoted = json_quote(mail->text);
    }
}

/* ---- Long messages ---- */

/* A tree of JSON is up to forty times its text, and the allocator would keep all of that. */
static void on_work(uv_work_t *work) {
    Mail *mail = work->data;
    parse((Intake *)((char *)work - offsetof(Intake, work)), mail);
    if (mail->length > TRIMMING_BYTES) {
        malloc_trim(0);
    }
}

static void on_work_done(uv_work_t *work, int status);

static void begin_work(Intake *intake) {
    intake->work.data = STAILQ_FIRST(&intake->long_ones);
    uv_queue_work(intake->doorbell.loop, &intake->work, on_work, on_work_done);
}

static void on_work_done(uv_work_t *work, int status) {
    (void)status;
    Intake *intake = (Intake *)((char *)work - offsetof(Intake, work));
    do {
        Mail *mail = STAILQ_FIRST(&intake->long_ones);
        STAILQ_REMOVE_HEAD(&intake->long_ones, next);
        if (!intake->is_stopped) {
            cast_handle(intake->cast, mail);
        }
        mail_finish(mail);
    } while (intake->is_stopped && !STAILQ_EMPTY(&intake->long_ones));
    if (!STAILQ_EMPTY(&intake->long_ones)) {
        begin_work(intake);
    }
}

/* ---- All mail ---- */

static void take(Intake *intake, Mail *mail) {
    if (mail->length > LONGEST_SHORT_BYTES) {
        bool is_idle = STAILQ_EMPTY(&intake->long_ones);
        STAILQ_INSERT_TAIL(&intake->long_ones, mail, next);
        if (is_idle) {
            begin_work(intake);
        }
        return;
    }
    if (mail->text) {
        parse(intake, mail);
    }
    cast_handle(intake->cast, mail);
    mail_finish(mail);
}

static void on_doorbell(uv_async_t *doorbell) {
    Intake *intake = doorbell->data;
    BmlTime deadline = uptime() + slice;
    for (Mail *mail = NULL; (mail = exchange_take_mail(intake->cast->exchange));) {
        take(intake, mail);
        if (uptime() > deadline) {
            uv_async_send(doorbell);
            return;
        }
    }
}

void intake_init(Intake *intake, uv_loop_t *loop, Cast *cast, const BmlDialect *dialect,
                 bool quotes) {
    *intake = (Intake){cast, dialect, .quotes = quotes};
    STAILQ_INIT(&intake->long_ones);
    uv_async_init(loop, &intake->doorbell, on_doorbell);
    intake->doorbell.data = intake;
}

void intake_stop(Intake *intake) {
    intake->is_stopped = true;
    exchange_remove_doorbell(intake->cast->exchange);
    uv_close((uv_handle_t *)&intake->doorbell, NULL);
}
