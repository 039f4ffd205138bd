#include "server/voice/engine.h"

#include "base/json/syntax.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    START_SECONDS = 120, /* a model may be downloading */
    STALL_SECONDS = 8,
    ANSWER_SECONDS = 120,
    MAX_ANSWER_MEBIBYTES = 32,
    MAX_ANSWER_LINES = 20000,
    MAX_NESTING = 16,
    MAX_MESSAGE_BYTES = 400,
    READ_BYTES = 65536,
};

static const char api_key_prefix[] = "OPENAI_API_KEY=";

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

static int64_t seconds_after(int64_t time_ms, int seconds) {
    return time_ms + seconds * INT64_C(1000);
}

static bool await(int descriptor, short event, int64_t deadline_ms) {
    int ready = 0;
    do {
        int64_t left_ms = deadline_ms - now_ms();
        ready = poll(&(struct pollfd){descriptor, event, 0}, 1, left_ms > 0 ? (int)left_ms : 0);
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

/* ---- The process ---- */

/* Returns its status, as waitpid gives it. */
static int end_process(VoiceEngine *engine) {
    kill(engine->pid, SIGKILL); /* it may not have made its group yet */
    kill(-engine->pid, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(engine->pid, &status, 0));
    close(engine->input[0]);
    close(engine->input[1]);
    close(engine->output);
    ARRAY_CLEAR(engine->unread);
    engine->pid = 0;
    return status;
}

void engine_stop(VoiceEngine *engine) {
    if (engine->pid) {
        end_process(engine);
    }
}

void engine_clear(VoiceEngine *engine) {
    engine_stop(engine);
    ARRAY_FOREACH(argument, engine->command) {
        free(*argument);
    }
    ARRAY_CLEAR(engine->command);
    cJSON_Delete(engine->voices);
    free(engine->name);
}

char *engine_fail(VoiceEngine *engine, const char *format, ...) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "the engine %s ", engine->name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    engine_stop(engine);
    return text_stream_close(&stream);
}

static char *on_one_line(char *text) {
    for (char *next = text; *next; next++) {
        if ((unsigned char)*next < ' ') {
            *next = ' ';
        }
    }
    return text;
}

char *engine_quote(const VoiceEngine *engine, const char *message) {
    size_t length = text_valid_length(message, strnlen(message, MAX_MESSAGE_BYTES));
    return on_one_line(memory_format("%s: %.*s%s", engine->name, (int)length, message,
                                     message[length] ? "…" : ""));
}

/* posix_spawn cannot ask for a signal at the parent's death. */
static _Noreturn void run_in_child(pid_t parent, int input, int output, char **command,
                                   char **environment) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) {
        setsid(); /* a terminal's SIGINT is for the parent */
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        signal(SIGPIPE, SIG_DFL);
        dup2(input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        fcntl(STDIN_FILENO, F_SETFD, 0); /* dup2 does nothing if `input` was 0 already */
        closefrom(STDERR_FILENO + 1);
        execve(command[0], command, environment);
        dprintf(STDOUT_FILENO, "{\"error\":\"its program cannot be run: %s\"}\n", strerror(errno));
    }
    _exit(EXIT_FAILURE);
}

static pid_t spawn(const VoiceEngine *engine, int input, int output) {
    ARRAY(char *) environment = {0};
    for (char **variable = environ; *variable; variable++) {
        if (engine->needs_api_key ||
            strncmp(*variable, api_key_prefix, strlen(api_key_prefix)) != 0) {
            ARRAY_PUSH(environment, *variable);
        }
    }
    ARRAY_PUSH(environment, NULL);
    char **command = memory_allocate_array(engine->command.count + 1, sizeof *command);
    memcpy(command, engine->command.items, engine->command.count * sizeof *command);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        run_in_child(parent, input, output, command, environment.items);
    }
    free(command);
    free(environment.items);
    return child;
}

static char *begin_process(VoiceEngine *engine) {
    int input[2] = {NONE, NONE};
    int output[2] = {NONE, NONE};
    bool has_pipes = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0;
    pid_t pid = has_pipes ? spawn(engine, input[0], output[1]) : NONE;
    char *error = pid < 0 ? engine_fail(engine, "cannot be started: %s", strerror(errno)) : NULL;
    close(output[1]);
    if (error) {
        close(input[0]);
        close(input[1]);
        close(output[0]);
        return error;
    }
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    engine->pid = pid;
    memcpy(engine->input, input, sizeof input);
    engine->output = output[0];
    return NULL;
}

/* ---- Reading ---- */

static char *explain_end(VoiceEngine *engine) {
    /* An interpreter closes its output a little before it exits. */
    enum { GRACE_MS = 200 };
    siginfo_t ended = {0};
    for (int waited_ms = 0; waited_ms < GRACE_MS && !ended.si_pid; waited_ms++) {
        usleep(1000);
        waitid(P_PID, (id_t)engine->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    int status = end_process(engine);
    if (!ended.si_pid) {
        return engine_fail(engine, "closed its output");
    }
    return WIFEXITED(status) ? engine_fail(engine, "exited with status %d", WEXITSTATUS(status))
                             : engine_fail(engine, "died: %s", strsignal(WTERMSIG(status)));
}

/* Returns false at the end of the output. */
static bool read_more(VoiceEngine *engine) {
    while (engine->unread.capacity < engine->unread.count + READ_BYTES) {
        engine->unread.items = memory_make_room(engine->unread.items, engine->unread.capacity,
                                                &engine->unread.capacity, 1);
    }
    ssize_t count = TEMP_FAILURE_RETRY(
        read(engine->output, engine->unread.items + engine->unread.count, READ_BYTES));
    engine->unread.count += count > 0 ? (size_t)count : 0;
    engine->byte_count += count > 0 ? (size_t)count : 0;
    return count > 0;
}

/* Reads until `unread` begins with a whole line, of `length` bytes before its line feed. */
static char *await_line(VoiceEngine *engine, int seconds, size_t *length) {
    int64_t deadline_ms = seconds_after(now_ms(), seconds);
    for (*length = 0;; ++*length) {
        if (*length == engine->unread.count) {
            if (!await(engine->output, POLLIN, deadline_ms)) {
                return engine_fail(engine, "stalled: it wrote no line for %d s", seconds);
            }
            if (!read_more(engine)) {
                return explain_end(engine);
            }
            if (engine->byte_count > (size_t)MAX_ANSWER_MEBIBYTES << 20) {
                return engine_fail(engine, "wrote over %d MiB in one answer", MAX_ANSWER_MEBIBYTES);
            }
        }
        if (engine->unread.items[*length] == '\n') {
            return NULL;
        }
    }
}

static char *receive(VoiceEngine *engine, int seconds, cJSON **answer) {
    *answer = NULL;
    size_t length = 0;
    char *error = await_line(engine, seconds, &length);
    if (error) {
        return error;
    }
    char *line = engine->unread.items;
    Report report = {0};
    cJSON *json = json_parse((BmlBytes){line, length}, (TextPosition){1, 1}, MAX_NESTING, &report);
    report_clear(&report);
    if (!cJSON_IsObject(json)) {
        cJSON_Delete(json);
        line[text_valid_length(line, length)] = '\0';
        return engine_fail(engine, "wrote a line that is not a JSON object in UTF-8: \"%s\"",
                           excerpt(on_one_line(line)).text);
    }
    engine->unread.count -= length + 1;
    memmove(line, line + length + 1, engine->unread.count);

    const cJSON *message = cJSON_GetObjectItemCaseSensitive(json, "error");
    if (message && !cJSON_IsNull(message)) {
        error = cJSON_IsString(message) ? engine_quote(engine, message->valuestring)
                                        : engine_fail(engine, "gave an \"error\" that is not text");
        cJSON_Delete(json);
        return error;
    }
    *answer = json;
    return NULL;
}

char *engine_receive(VoiceEngine *engine, cJSON **answer) {
    *answer = NULL;
    if (++engine->line_count > MAX_ANSWER_LINES) {
        return engine_fail(engine, "wrote %d lines without \"last\"", MAX_ANSWER_LINES);
    }
    if (now_ms() > seconds_after(engine->asked_ms, ANSWER_SECONDS)) {
        return engine_fail(engine, "went on for %d s without \"last\"", ANSWER_SECONDS);
    }
    return receive(engine, STALL_SECONDS, answer);
}

/* ---- The first line ---- */

static bool is_name(const cJSON *json) {
    return cJSON_IsString(json) && *json->valuestring &&
           strlen(json->valuestring) <= MAX_VOICE_NAME_BYTES;
}

/* Makes its `lang` an array. Returns whether it is valid. */
static bool normalize_voice(cJSON *voice) {
    cJSON *tags = cJSON_GetObjectItemCaseSensitive(voice, "lang");
    if (cJSON_IsString(tags)) {
        tags = cJSON_CreateStringArray((const char *[]){tags->valuestring}, 1);
        cJSON_ReplaceItemInObjectCaseSensitive(voice, "lang", tags);
    }
    bool is_valid = is_name(cJSON_GetObjectItemCaseSensitive(voice, "name")) &&
                    cJSON_IsArray(tags) && tags->child;
    for (const cJSON *tag = is_valid ? tags->child : NULL; tag; tag = tag->next) {
        is_valid &= is_name(tag);
    }
    return is_valid;
}

static char *check_voices(VoiceEngine *engine, cJSON *voices) {
    if (!cJSON_IsArray(voices) || !voices->child) {
        return engine_fail(engine, "did not begin with a line that lists its \"voices\"");
    }
    int index = 0;
    for (cJSON *voice = voices->child; voice; voice = voice->next, index++) {
        if (!normalize_voice(voice)) {
            return engine_fail(engine, "gave /voices/%d no \"name\" and \"lang\" of 1 to %d bytes",
                               index, MAX_VOICE_NAME_BYTES);
        }
    }
    if (strcmp(cJSON_GetObjectItemCaseSensitive(voices->child, "name")->valuestring, ANY) == 0) {
        return engine_fail(engine, "listed \"" ANY "\" first, where its default voice belongs");
    }
    return NULL;
}

char *engine_start(VoiceEngine *engine) {
    if (engine->pid) {
        return NULL;
    }
    engine->byte_count = 0;
    cJSON *line = NULL;
    char *error = begin_process(engine);
    error = error ? error : receive(engine, START_SECONDS, &line);
    error = error ? error : check_voices(engine, cJSON_GetObjectItemCaseSensitive(line, "voices"));
    if (error) {
        engine_stop(engine);
    } else if (!engine->voices) {
        engine->voices = cJSON_DetachItemFromObjectCaseSensitive(line, "voices");
    }
    cJSON_Delete(line);
    return error;
}

/* ---- Writing ---- */

static bool write_all(int descriptor, const char *text) {
    int64_t deadline_ms = seconds_after(now_ms(), STALL_SECONDS);
    size_t left = strlen(text);
    while (left > 0 && await(descriptor, POLLOUT, deadline_ms)) {
        ssize_t count = write(descriptor, text, left);
        text += count > 0 ? count : 0;
        left -= count > 0 ? (size_t)count : 0;
    }
    return left == 0;
}

/* Output that nothing asked for would be taken for the next answer. */
static char *make_ready(VoiceEngine *engine) {
    bool has_ended = engine->pid && await(engine->output, POLLIN, 0) && !read_more(engine);
    if (engine->unread.count > 0) {
        return engine_fail(engine, "wrote more after its \"last\" line");
    }
    if (has_ended) {
        engine_stop(engine);
    }
    return engine_start(engine);
}

char *engine_send(VoiceEngine *engine, cJSON *request) {
    char *json = json_print_and_delete(request);
    char *line = memory_format("%s\n", json);
    char *error = make_ready(engine);
    if (!error && !write_all(engine->input[1], line)) {
        error = engine_fail(engine, "stalled: it read nothing for %d s", STALL_SECONDS);
    }
    engine->byte_count = engine->line_count = 0;
    engine->asked_ms = now_ms();
    free(line);
    free(json);
    return error;
}
