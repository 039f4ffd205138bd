#include "server/voice/supervisor.h"

#include "base/memory.h"
#include "server/common/log.h"
#include "server/voice/worker.h"

#include <assert.h>
#include <string.h>

enum { TIMEOUT_MILLISECONDS = 8000, READ_BYTES = 64 * 1024 };

typedef struct Worker {
    Supervisor *supervisor; /* NULL once the supervisor has let go of it */
    uv_process_t process;
    uv_pipe_t input, output;
    int open_handles;
    bool has_answered;
    ARRAY(char) line;
} Worker;

static void start_worker(Supervisor *supervisor);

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

static void answer(Supervisor *supervisor, const char *line) {
    uv_timer_stop(&supervisor->watchdog);
    supervisor->is_busy = false;
    supervisor->on_answer(supervisor, line);
}

/* A worker that exits without ever having a request is not restarted until there is one. Otherwise
 * a broken installation would restart workers for ever. */
static void on_worker_exit(uv_process_t *process, int64_t status, int signal) {
    Worker *worker = process->data;
    Supervisor *supervisor = worker->supervisor;
    close_worker(worker);
    if (!supervisor) {
        return;
    }
    log_event("voice_ended", "status=%d signal=%d", (int)status, signal);
    worker->supervisor = NULL;
    supervisor->worker = NULL;
    if (worker->has_answered || supervisor->is_busy) {
        start_worker(supervisor);
    }
    if (supervisor->is_busy) {
        answer(supervisor, NULL);
    }
}

static void on_watchdog(uv_timer_t *timer) {
    Supervisor *supervisor = timer->data;
    if (supervisor->worker) {
        uv_process_kill(&supervisor->worker->process, SIGKILL);
    } else {
        answer(supervisor, NULL);
    }
}

/* ---- Reading answers ---- */

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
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
    if (count <= 0 || !worker->supervisor) {
        return; /* on_worker_exit handles errors */
    }
    worker->line.count += (size_t)count;
    if (buffer->base[count - 1] == '\n') {
        buffer->base[count - 1] = '\0';
        worker->has_answered = true;
        answer(worker->supervisor, worker->line.items);
        ARRAY_CLEAR(worker->line);
    }
}

/* ---- Starting ---- */

/* /proc/self/exe is this program even after an upgrade has replaced its file. */
static void start_worker(Supervisor *supervisor) {
    Worker *worker = memory_allocate(sizeof *worker);
    uv_pipe_init(supervisor->loop, &worker->input, 0);
    uv_pipe_init(supervisor->loop, &worker->output, 0);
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
    int error = uv_spawn(supervisor->loop, &worker->process, &options);
    if (error) {
        log_event("voice_ended", "cause=%s", log_quote(uv_strerror(error)).text);
        close_worker(worker);
        return;
    }
    worker->supervisor = supervisor;
    supervisor->worker = worker;
    uv_read_start((uv_stream_t *)&worker->output, on_allocate, on_read);
}

void supervisor_init(Supervisor *supervisor, uv_loop_t *loop,
                     void (*on_answer)(Supervisor *, const char *)) {
    *supervisor = (Supervisor){loop, .on_answer = on_answer};
    uv_timer_init(loop, &supervisor->watchdog);
    supervisor->watchdog.data = supervisor;
    start_worker(supervisor);
}

void supervisor_close(Supervisor *supervisor) {
    uv_close((uv_handle_t *)&supervisor->watchdog, NULL);
    if (supervisor->worker) {
        supervisor->worker->supervisor = NULL;
        uv_process_kill(&supervisor->worker->process, SIGKILL);
    }
}

static void on_written(uv_write_t *write, int status) {
    (void)status; /* a worker that cannot be written to is exiting */
    free(write->data);
    free(write);
}

void supervisor_request(Supervisor *supervisor, char *text) {
    assert(!supervisor->is_busy);
    uv_write_t *write = memory_allocate(sizeof *write);
    write->data = text;
    supervisor->is_busy = true;
    if (!supervisor->worker) {
        start_worker(supervisor);
    }
    uv_buf_t buffer = uv_buf_init(text, (unsigned)strlen(text));
    if (!supervisor->worker ||
        uv_write(write, (uv_stream_t *)&supervisor->worker->input, &buffer, 1, on_written) != 0) {
        on_written(write, 0);
    }
    uv_timer_start(&supervisor->watchdog, on_watchdog,
                   supervisor->worker ? TIMEOUT_MILLISECONDS : 0, 0);
}
