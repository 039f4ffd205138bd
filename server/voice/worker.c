#include "server/voice/worker.h"

#include "base/json/syntax.h"
#include "server/voice/answer.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* ---- Requests ---- */

/* Both processes are the same program, so a request is sent as it lies in memory. What its pointers
 * point to follows it, each part after its size. */

static void write_part(FILE *out, const void *data, size_t size) {
    size = data ? size : 0;
    fwrite(&size, sizeof size, 1, out);
    if (size > 0) {
        fwrite(data, size, 1, out);
    }
}

static void write_text(FILE *out, const char *text) {
    write_part(out, text, text ? strlen(text) + 1 : 0);
}

BmlBytes worker_encode_request(const BmlVoiceRequest *request) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    fwrite(request, sizeof *request, 1, out);
    write_text(out, request->text);
    write_text(out, request->voice);
    write_text(out, request->usual_voice);
    write_text(out, request->lang);
    write_part(out, request->word_ends, request->word_count * sizeof *request->word_ends);
    write_part(out, request->word_times, 2 * request->word_count * sizeof *request->word_times);
    write_part(out, request->samples, request->sample_count * sizeof *request->samples);
    char *data = text_stream_close(&stream);
    return (BmlBytes){data, stream.length};
}

typedef ARRAY(void *) Parts;

/* NULL for a part of no size, and at the input's end. */
static void *read_part(Parts *parts) {
    size_t size = 0;
    if (fread(&size, sizeof size, 1, stdin) != 1 || size == 0) {
        return NULL;
    }
    void *data = memory_allocate(size);
    ARRAY_PUSH(*parts, data);
    return fread(data, size, 1, stdin) == 1 ? data : NULL;
}

/* Returns false at the input's end. Free the parts either way. */
static bool read_request(BmlVoiceRequest *request, Parts *parts) {
    if (fread(request, sizeof *request, 1, stdin) != 1) {
        return false;
    }
    request->text = read_part(parts);
    request->voice = read_part(parts);
    request->usual_voice = read_part(parts);
    request->lang = read_part(parts);
    request->word_ends = read_part(parts);
    request->word_times = read_part(parts);
    request->samples = read_part(parts);
    return !feof(stdin) && !ferror(stdin);
}

/* ---- Answers ---- */

static void print_line(WorkerLine kind, const char *text) {
    printf("%c%s\n", kind, text);
    fflush(stdout);
}

static void print_part(const char *chunk) {
    print_line(WORKER_PART, chunk);
}

/* Prints whichever is not NULL, and frees both. */
static void print_result(WorkerLine kind, char *text, char *failure) {
    for (char *newline = failure; newline && (newline = strchr(newline, '\n'));) {
        *newline = ' ';
    }
    print_line(text ? kind : WORKER_FAILURE, text ? text : failure);
    free(text);
    free(failure);
}

static bool answer_next(VoiceTools *tools) {
    BmlVoiceRequest request;
    Parts parts = {0};
    bool has_request = read_request(&request, &parts);
    if (has_request) {
        char *failure = NULL;
        char *chunk = answer_make(tools, &request, print_part, &failure);
        print_result(WORKER_ANSWER, chunk, failure);
    }
    ARRAY_FOREACH(part, parts) {
        free(*part);
    }
    free((void *)parts.items);
    return has_request;
}

void worker_run(const char *const *flags, size_t count) {
    prctl(PR_SET_NAME, "bmld-voice");
    signal(SIGINT, SIG_IGN);      /* a terminal sends it to the daemon too, which stops this */
    closefrom(STDERR_FILENO + 1); /* a socket that was just being accepted */
    VoiceTools *tools = voice_tools_create(flags, count);
    char *failure = NULL;
    cJSON *voices = voices_list(tools->voices, &failure);
    print_result(WORKER_VOICES, voices ? json_print_and_delete(voices) : NULL, failure);
    while (answer_next(tools)) {
    }
    voice_tools_destroy(tools);
}
