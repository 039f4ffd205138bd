#include "server/dispatcher.h"

#include "base/json/syntax.h"
#include "base/xml/encoding.h"

#include <malloc.h>
#include <string.h>

enum { LONG_MESSAGE_BYTES = 64 * 1024, TRIM_AFTER_BYTES = 256 * 1024 };

/* A burst of messages is read in slices, so that frames go out in between. */
static const BmlTime slice = MILLISECONDS(1);

/* The text as a JSON string, or NULL if it cannot be one. XML is decoded to UTF-8 first. */
static char *quote(BmlBytes text) {
    BmlBytes decoded = xml_begins(text) ? xml_decode_quietly(text) : (BmlBytes){0};
    text = decoded.data ? decoded : text;
    bool is_text = strlen(text.data) == text.length && text_is_utf8(text.data);
    char *quoted = is_text ? json_quote(text.data) : NULL;
    free((char *)decoded.data);
    return quoted;
}

static void parse(const Dispatcher *dispatcher, InboxItem *item) {
    BmlBytes text = {item->text, item->length};
    item->request = request_parse(dispatcher->context, text, (TextPosition){1, 1});
    item->quoted = dispatcher->is_recording ? quote(text) : NULL;
}

/* ---- Long messages ---- */

/* A JSON tree is up to forty times its text's size, and the allocator would keep that memory. */
static void on_work(uv_work_t *work) {
    const ParseQueue *queue = OWNER_OF(work, ParseQueue, work);
    InboxItem *item = work->data;
    parse(queue->dispatcher, item);
    if (item->length > TRIM_AFTER_BYTES) {
        malloc_trim(0);
    }
}

static void on_work_done(uv_work_t *work, int status);

static void begin_work(ParseQueue *queue) {
    queue->work.data = STAILQ_FIRST(&queue->items);
    uv_queue_work(queue->dispatcher->wakeup.loop, &queue->work, on_work, on_work_done);
}

static void on_work_done(uv_work_t *work, int status) {
    (void)status;
    ParseQueue *queue = OWNER_OF(work, ParseQueue, work);
    const Dispatcher *dispatcher = queue->dispatcher;
    do {
        InboxItem *item = STAILQ_FIRST(&queue->items);
        STAILQ_REMOVE_HEAD(&queue->items, next);
        if (!dispatcher->is_stopped) {
            registry_handle(dispatcher->registry, item);
        }
        inbox_item_finish(item);
    } while (dispatcher->is_stopped && !STAILQ_EMPTY(&queue->items));
    if (!STAILQ_EMPTY(&queue->items)) {
        begin_work(queue);
    }
}

static void enqueue(ParseQueue *queue, InboxItem *item) {
    bool was_idle = STAILQ_EMPTY(&queue->items);
    STAILQ_INSERT_TAIL(&queue->items, item, next);
    if (was_idle) {
        begin_work(queue);
    }
}

/* ---- Any item ---- */

static void dispatch(Dispatcher *dispatcher, InboxItem *item) {
    if (item->length > SHORT_MESSAGE_BYTES) {
        enqueue(item->length > LONG_MESSAGE_BYTES ? &dispatcher->huge_messages
                                                  : &dispatcher->long_messages,
                item);
        return;
    }
    if (item->text) {
        parse(dispatcher, item);
    }
    registry_handle(dispatcher->registry, item);
    inbox_item_finish(item);
}

static void on_wakeup(uv_async_t *wakeup) {
    Dispatcher *dispatcher = wakeup->data;
    BmlTime deadline = uptime() + slice;
    for (InboxItem *item = NULL; (item = bus_take_item(dispatcher->registry->bus));) {
        dispatch(dispatcher, item);
        if (uptime() > deadline) {
            uv_async_send(wakeup);
            return;
        }
    }
}

void dispatcher_init(Dispatcher *dispatcher, uv_loop_t *loop, Registry *registry,
                     const BmlContext *context, bool is_recording) {
    *dispatcher = (Dispatcher){registry, context, .is_recording = is_recording};
    dispatcher->long_messages.dispatcher = dispatcher->huge_messages.dispatcher = dispatcher;
    STAILQ_INIT(&dispatcher->long_messages.items);
    STAILQ_INIT(&dispatcher->huge_messages.items);
    uv_async_init(loop, &dispatcher->wakeup, on_wakeup);
    dispatcher->wakeup.data = dispatcher;
}

void dispatcher_stop(Dispatcher *dispatcher) {
    dispatcher->is_stopped = true;
    bus_stop_waking_engine(dispatcher->registry->bus);
    uv_close((uv_handle_t *)&dispatcher->wakeup, NULL);
}
