#include "server/voice/worker_process.h"

#include "base/memory.h"
#include "server/common/log.h"

#include <string.h>

/* A worker that waits for an engine sets its own limits, and says which was passed. */
enum { STALL_MILLISECONDS = 8000, ENGINE_STALL_MILLISECONDS = 250000 };

enum { READ_BYTES = 64 * 1024 };

struct WorkerProcess {
    WorkerListener listener; /* zeroed once it has been stopped */
    uv_process_t process;
    uv_pipe_t input, output;
    uv_timer_t watchdog;
    int open_handles;
    bool is_running;
    ARRAY(char) unread;
};

/* ---- Its end ---- */

static void on_closed(uv_handle_t *handle) {
    WorkerProcess *worker = handle->data;
    if (--worker->open_handles == 0) {
        free(worker->unread.items);
        free(worker);
    }
}

static void finish(WorkerProcess *worker) {
    uv_close((uv_handle_t *)&worker->process, on_closed);
    uv_close((uv_handle_t *)&worker->input, on_closed);
    uv_close((uv_handle_t *)&worker->output, on_closed);
    uv_close((uv_handle_t *)&worker->watchdog, on_closed);
    if (worker->listener.on_exit) {
        worker->listener.on_exit(worker->listener.user);
    }
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal) {
    WorkerProcess *worker = process->data;
    if (worker->listener.on_exit) {
        log_event("voice_ended", "status=%d signal=%d", (int)status, signal);
    }
    finish(worker);
}

static void on_watchdog(uv_timer_t *timer) {
    WorkerProcess *worker = timer->data;
    if (worker->is_running) {
        uv_process_kill(&worker->process, SIGKILL);
    } else {
        finish(worker);
    }
}

void worker_process_stop(WorkerProcess *worker) {
    worker->listener = (WorkerListener){0};
    on_watchdog(&worker->watchdog);
}

/* ---- Its output ---- */

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    WorkerProcess *worker = handle->data;
    if (worker->unread.capacity < worker->unread.count + READ_BYTES) {
        worker->unread.capacity = 2 * worker->unread.count + READ_BYTES;
        worker->unread.items =
            memory_checked(realloc(worker->unread.items, worker->unread.capacity));
    }
    *buffer = uv_buf_init(worker->unread.items + worker->unread.count, READ_BYTES);
}

static void take_line(WorkerProcess *worker, const char *line) {
    if (*line == WORKER_PART) {
        uv_timer_start(&worker->watchdog, on_watchdog, ENGINE_STALL_MILLISECONDS, 0);
    } else {
        uv_timer_stop(&worker->watchdog);
    }
    if (*line && worker->listener.on_line) {
        worker->listener.on_line(worker->listener.user, (WorkerLine)*line, line + 1);
    }
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    WorkerProcess *worker = stream->data;
    if (count <= 0) {
        return; /* on_process_exit handles errors */
    }
    char *line = worker->unread.items;
    char *end = buffer->base + count;
    for (char *next = buffer->base; (next = memchr(next, '\n', (size_t)(end - next)));
         line = ++next) {
        *next = '\0';
        take_line(worker, line);
    }
    worker->unread.count = (size_t)(end - line);
    memmove(worker->unread.items, line, line > worker->unread.items ? worker->unread.count : 0);
    if (worker->unread.count == 0) {
        ARRAY_CLEAR(worker->unread);
    }
}

/* ---- Starting and asking ---- */

/* /proc/self/exe is this program even after an upgrade has replaced its file. */
static int spawn(uv_loop_t *loop, WorkerProcess *worker, const char *const *flags, size_t count) {
    const char **arguments = memory_allocate_array(count + 3, sizeof *arguments);
    arguments[0] = "bmld";
    arguments[1] = WORKER_COMMAND;
    for (size_t i = 0; i < count; i++) {
        arguments[i + 2] = flags[i];
    }
    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&worker->input}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&worker->output}},
        {UV_INHERIT_FD, {.fd = fileno(stderr)}},
    };
    uv_process_options_t options = {on_process_exit, "/proc/self/exe", (char **)arguments,
                                    .stdio_count = COUNT_OF(streams), .stdio = streams};
    int error = uv_spawn(loop, &worker->process, &options);
    free((void *)arguments);
    return error;
}

WorkerProcess *worker_process_start(uv_loop_t *loop, const char *const *flags, size_t count,
                                    uint64_t patience_milliseconds, WorkerListener listener) {
    WorkerProcess *worker = memory_allocate(sizeof *worker);
    worker->listener = listener;
    uv_pipe_init(loop, &worker->input, 0);
    uv_pipe_init(loop, &worker->output, 0);
    uv_timer_init(loop, &worker->watchdog);
    worker->process.data = worker->input.data = worker->output.data = worker->watchdog.data =
        worker;
    worker->open_handles = 4;
    int error = spawn(loop, worker, flags, count);
    worker->is_running = error == 0;
    if (error) {
        log_event("voice_ended", "cause=%s", log_quote(uv_strerror(error)).text);
        uv_timer_start(&worker->watchdog, on_watchdog, 1, 0);
        return worker;
    }
    uv_read_start((uv_stream_t *)&worker->output, on_allocate, on_read);
    if (patience_milliseconds > 0) {
        uv_timer_start(&worker->watchdog, on_watchdog, patience_milliseconds, 0);
    }
    return worker;
}

static void on_written(uv_write_t *write, int status) {
    (void)status; /* a worker that cannot be written to is exiting */
    free(write->data);
    free(write);
}

void worker_process_ask(WorkerProcess *worker, const BmlVoiceRequest *request) {
    BmlBytes bytes = worker_encode_request(request);
    uv_write_t *write = memory_allocate(sizeof *write);
    write->data = (char *)bytes.data;
    uv_buf_t buffer = uv_buf_init(write->data, (unsigned)bytes.length);
    if (uv_write(write, (uv_stream_t *)&worker->input, &buffer, 1, on_written) != 0) {
        on_written(write, 0);
    }
    uv_timer_start(&worker->watchdog, on_watchdog, STALL_MILLISECONDS, 0);
}
