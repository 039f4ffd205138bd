#include "server/voice/booth.h"

#include "bml/memory.h"
#include "server/journal/log.h"
#include "server/voice/worker.h"

#include <string.h>

enum { PATIENCE_MILLISECONDS = 8000, READ_BYTES = 64 * 1024 };

typedef struct Worker {
    Booth *booth; /* NULL once it has been given up */
    uv_process_t process;
    uv_pipe_t input, output;
    int open_handles;
    bool has_answered;
    ARRAY(char) line;
} Worker;

typedef struct {
    uv_write_t write;
    char *text;
} Request;

static void start_worker(Booth *booth);

/* ---- The end of a worker ---- */

static void on_closed(uv_handle_t *handle) {
    Worker *worker = handle->data;
    if (--worker->open_handles == 0) {
        free(worker->line.items);
        free(worker);
    }
}

static void close_worker(Worker *worker) {
    uv_close((uv_handle_t *)&worker->process, on_closed);
    uv_close((uv_handle_t *)&worker->input, on_closed);
    uv_close((uv_handle_t *)&worker->output, on_closed);
}

static void answer(Booth *booth, BmlBytes line) {
    uv_timer_stop(&booth->watchdog);
    booth->is_busy = false;
    booth->on_answer(booth, line);
}

/* One that never did any work is not started again until there is some, or a broken installation
 * would start them without end. */
static void on_worker_exit(uv_process_t *process, int64_t status, int signal) {
    Worker *worker = process->data;
    Booth *booth = worker->booth;
    close_worker(worker);
    if (!booth) {
        return;
    }
    log_event("voice_ended", "status=%d signal=%d", (int)status, signal);
    worker->booth = NULL;
    booth->worker = NULL;
    if (worker->has_answered || booth->is_busy) {
        start_worker(booth);
    }
    if (booth->is_busy) {
        answer(booth, (BmlBytes){0});
    }
}

static void on_watchdog(uv_timer_t *timer) {
    Booth *booth = timer->data;
    if (booth->worker) {
        uv_process_kill(&booth->worker->process, SIGKILL);
    } else {
        answer(booth, (BmlBytes){0});
    }
}

/* ---- Its answers ---- */

static void on_room_needed(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Worker *worker = handle->data;
    if (worker->line.capacity < worker->line.count + READ_BYTES) {
        worker->line.capacity = 2 * worker->line.count + READ_BYTES;
        worker->line.items = memory_checked(realloc(worker->line.items, worker->line.capacity));
    }
    *buffer = uv_buf_init(worker->line.items + worker->line.count, READ_BYTES);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    Worker *worker = stream->data;
    if (count <= 0 || !worker->booth) {
        return; /* its exit tells the rest */
    }
    worker->line.count += (size_t)count;
    if (buffer->base[count - 1] == '\n') {
        buffer->base[count - 1] = '\0';
        worker->has_answered = true;
        answer(worker->booth, (BmlBytes){worker->line.items, worker->line.count - 1});
        ARRAY_CLEAR(worker->line);
    }
}

/* ---- Starting ---- */

/* By /proc, it is the same program even after an upgrade has replaced the file. */
static void start_worker(Booth *booth) {
    Worker *worker = memory_allocate(sizeof *worker);
    uv_pipe_init(booth->loop, &worker->input, 0);
    uv_pipe_init(booth->loop, &worker->output, 0);
    worker->process.data = worker->input.data = worker->output.data = worker;
    worker->open_handles = 3;
    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&worker->input}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&worker->output}},
        {.flags = UV_IGNORE},
    };
    uv_process_options_t options = {on_worker_exit, "/proc/self/exe",
                                    (char *[]){"bmld", WORKER_COMMAND, NULL},
                                    .stdio_count = COUNT_OF(streams), .stdio = streams};
    int error = uv_spawn(booth->loop, &worker->process, &options);
    if (error) {
        log_event("voice_ended", "cause=%s", log_quote(uv_strerror(error)).text);
        close_worker(worker);
        return;
    }
    worker->booth = booth;
    booth->worker = worker;
    uv_read_start((uv_stream_t *)&worker->output, on_room_needed, on_read);
}

void booth_init(Booth *booth, uv_loop_t *loop, void (*on_answer)(Booth *, BmlBytes)) {
    *booth = (Booth){loop, .on_answer = on_answer};
    uv_timer_init(loop, &booth->watchdog);
    booth->watchdog.data = booth;
    start_worker(booth);
}

void booth_close(Booth *booth) {
    uv_close((uv_handle_t *)&booth->watchdog, NULL);
    if (booth->worker) {
        booth->worker->booth = NULL;
        uv_process_kill(&booth->worker->process, SIGKILL);
    }
}

static void on_written(uv_write_t *write, int status) {
    (void)status; /* a worker that cannot be written to is exiting */
    Request *request = OWNER_OF(write, Request, write);
    free(request->text);
    free(request);
}

void booth_ask(Booth *booth, char *text) {
    Request *request = memory_allocate(sizeof *request);
    request->text = text;
    booth->is_busy = true;
    if (!booth->worker) {
        start_worker(booth);
    }
    uv_buf_t buffer = uv_buf_init(text, (unsigned)strlen(text));
    if (!booth->worker || uv_write(&request->write, (uv_stream_t *)&booth->worker->input, &buffer,
                                   1, on_written) != 0) {
        on_written(&request->write, 0);
    }
    uv_timer_start(&booth->watchdog, on_watchdog, booth->worker ? PATIENCE_MILLISECONDS : 0, 0);
}
