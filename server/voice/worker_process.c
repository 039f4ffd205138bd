#include "server/voice/worker_process.h"

#include "base/memory.h"
#include "server/common/log.h"
#include "server/voice/worker.h"

#include <string.h>

enum { PATIENCE_MILLISECONDS = 8000, READ_BYTES = 64 * 1024 };

typedef struct Worker {
    WorkerProcess *worker_process; /* NULL once it has been given up */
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

static void start_worker(WorkerProcess *worker_process);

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

static void answer(WorkerProcess *worker_process, BmlBytes line) {
    uv_timer_stop(&worker_process->watchdog);
    worker_process->is_busy = false;
    worker_process->on_answer(worker_process, line);
}

/* One that never did any work is not started again until there is some, or a broken installation
 * would start them without end. */
static void on_worker_exit(uv_process_t *process, int64_t status, int signal) {
    Worker *worker = process->data;
    WorkerProcess *worker_process = worker->worker_process;
    close_worker(worker);
    if (!worker_process) {
        return;
    }
    log_event("voice_ended", "status=%d signal=%d", (int)status, signal);
    worker->worker_process = NULL;
    worker_process->worker = NULL;
    if (worker->has_answered || worker_process->is_busy) {
        start_worker(worker_process);
    }
    if (worker_process->is_busy) {
        answer(worker_process, (BmlBytes){0});
    }
}

static void on_watchdog(uv_timer_t *timer) {
    WorkerProcess *worker_process = timer->data;
    if (worker_process->worker) {
        uv_process_kill(&worker_process->worker->process, SIGKILL);
    } else {
        answer(worker_process, (BmlBytes){0});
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
    if (count <= 0 || !worker->worker_process) {
        return; /* its exit tells the rest */
    }
    worker->line.count += (size_t)count;
    if (buffer->base[count - 1] == '\n') {
        buffer->base[count - 1] = '\0';
        worker->has_answered = true;
        answer(worker->worker_process, (BmlBytes){worker->line.items, worker->line.count - 1});
        ARRAY_CLEAR(worker->line);
    }
}

/* ---- Starting ---- */

/* By /proc, it is the same program even after an upgrade has replaced the file. */
static void start_worker(WorkerProcess *worker_process) {
    Worker *worker = memory_allocate(sizeof *worker);
    uv_pipe_init(worker_process->loop, &worker->input, 0);
    uv_pipe_init(worker_process->loop, &worker->output, 0);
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
    int error = uv_spawn(worker_process->loop, &worker->process, &options);
    if (error) {
        log_event("voice_ended", "cause=%s", log_quote(uv_strerror(error)).text);
        close_worker(worker);
        return;
    }
    worker->worker_process = worker_process;
    worker_process->worker = worker;
    uv_read_start((uv_stream_t *)&worker->output, on_room_needed, on_read);
}

void worker_process_init(WorkerProcess *worker_process, uv_loop_t *loop,
                         void (*on_answer)(WorkerProcess *, BmlBytes)) {
    *worker_process = (WorkerProcess){loop, .on_answer = on_answer};
    uv_timer_init(loop, &worker_process->watchdog);
    worker_process->watchdog.data = worker_process;
    start_worker(worker_process);
}

void worker_process_close(WorkerProcess *worker_process) {
    uv_close((uv_handle_t *)&worker_process->watchdog, NULL);
    if (worker_process->worker) {
        worker_process->worker->worker_process = NULL;
        uv_process_kill(&worker_process->worker->process, SIGKILL);
    }
}

static void on_written(uv_write_t *write, int status) {
    (void)status; /* a worker that cannot be written to is exiting */
    Request *request = OWNER_OF(write, Request, write);
    free(request->text);
    free(request);
}

void worker_process_ask(WorkerProcess *worker_process, char *text) {
    Request *request = memory_allocate(sizeof *request);
    request->text = text;
    worker_process->is_busy = true;
    if (!worker_process->worker) {
        start_worker(worker_process);
    }
    uv_buf_t buffer = uv_buf_init(text, (unsigned)strlen(text));
    if (!worker_process->worker ||
        uv_write(&request->write, (uv_stream_t *)&worker_process->worker->input, &buffer, 1,
                 on_written) != 0) {
        on_written(&request->write, 0);
    }
    uv_timer_start(&worker_process->watchdog, on_watchdog,
                   worker_process->worker ? PATIENCE_MILLISECONDS : 0, 0);
}
