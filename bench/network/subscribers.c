/* Many WebSocket subscribers on loopback, written to be cheap, since they share the server's cores.
 *
 *   subscribers PORT SERVER_PID COUNT SECONDS json|binary shared|own < MESSAGES
 *
 * They watch one character, or one each. Each character plays the lines of MESSAGES back to back.
 * It prints what arrived in those seconds, and the server's CPU time over them, as JSON. */
#include "base/memory.h"

#include <arpa/inet.h>
#include <endian.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

enum { INBOX_BYTES = 128 * 1024, SWEEP_MICROSECONDS = 4000, WARMING_SECONDS = 4, ARGUMENTS = 7 };
enum { FINAL_TEXT = 0x81, FINAL_BINARY = 0x82, MASKED = 0x80, TWO_BYTE_LENGTH = 126 };

typedef struct {
    int socket;
    bool is_sender;
    size_t next_message;
    int64_t last_frame;
    size_t length;
    unsigned char inbox[INBOX_BYTES];
} Subscriber;

static ARRAY(char *) messages;
static struct {
    int64_t frames, skipped, bytes, errors;
    double audio_seconds;
} totals;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A mask of zeros leaves the text as it is. */
static void send_text(const Subscriber *subscriber, const char *text) {
    size_t length = strlen(text);
    unsigned char head[8] = {FINAL_TEXT, MASKED | TWO_BYTE_LENGTH, (unsigned char)(length >> 8),
                             (unsigned char)length};
    if (length > UINT16_MAX || send(subscriber->socket, head, sizeof head, MSG_MORE) < 0 ||
        send(subscriber->socket, text, length, 0) < 0) {
        err(1, "cannot send");
    }
}

static void send_next_message(Subscriber *subscriber) {
    if (subscriber->is_sender) {
        send_text(subscriber, messages.items[subscriber->next_message++ % messages.count]);
    }
}

static void open_socket(Subscriber *subscriber, int port, size_t character) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    subscriber->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(subscriber->socket, (struct sockaddr *)&address, sizeof address) != 0) {
        err(1, "cannot connect");
    }
    dprintf(subscriber->socket,
            "GET /characters/%zu HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
            character);
    char response[1024] = "";
    for (size_t i = 0; !strstr(response, "\r\n\r\n"); i++) {
        if (i + 1 == sizeof response || read(subscriber->socket, &response[i], 1) != 1) {
            errx(1, "no handshake");
        }
    }
}

static bool begins_with(const unsigned char *payload, const char *prefix) {
    return memcmp(payload, prefix, strlen(prefix)) == 0;
}

/* The duration of an audio message, whose last members must be its rate and its samples. */
static double seconds_in(const unsigned char *payload, size_t length) {
    static const char rate_key[] = "\"sampleRate\":";
    static const char samples_key[] = ",\"pcm\":\"";
    const double digits_a_sample = 8.0 / 3;
    const char *rate = memmem(payload, length, rate_key, strlen(rate_key));
    char *digits = NULL;
    double samples_a_second = rate ? strtod(rate + strlen(rate_key), &digits) : 0;
    if (!rate || !begins_with((const unsigned char *)digits, samples_key)) {
        errx(1, "an audio message of an unknown form");
    }
    digits += strlen(samples_key);
    return (double)strcspn(digits, "=\"") / digits_a_sample / samples_a_second;
}

static void count_message(Subscriber *subscriber, bool is_binary, const unsigned char *payload,
                          size_t length) {
    static const char frame_head[] = "{\"type\":\"frame\",\"seq\":";
    static const char ending[] = "\"sync\":\"end\"";
    int64_t frame = 0;
    if (is_binary) {
        memcpy(&frame, payload + 1, sizeof frame);
        frame = (int64_t)le64toh((uint64_t)frame);
    } else if (begins_with(payload, frame_head)) {
        frame = strtoll((const char *)payload + strlen(frame_head), NULL, 10);
    } else if (begins_with(payload, "{\"type\":\"audio\"")) {
        totals.audio_seconds += seconds_in(payload, length);
        return;
    } else {
        totals.errors += begins_with(payload, "{\"type\":\"error\"");
        if (memmem(payload, length, ending, strlen(ending))) {
            send_next_message(subscriber);
        }
        return;
    }
    totals.frames++;
    totals.bytes += (int64_t)length;
    totals.skipped += subscriber->last_frame > 0 ? frame - subscriber->last_frame - 1 : 0;
    subscriber->last_frame = frame;
}

static void receive(Subscriber *subscriber) {
    ssize_t count = read(subscriber->socket, subscriber->inbox + subscriber->length,
                         INBOX_BYTES - subscriber->length);
    if (count <= 0) {
        errx(1, "a connection was closed");
    }
    const unsigned char *next = subscriber->inbox;
    const unsigned char *end = next + subscriber->length + count;
    while (end - next > 4) {
        bool is_long = next[1] == TWO_BYTE_LENGTH;
        const unsigned char *payload = next + (is_long ? 4 : 2);
        size_t length = is_long ? (size_t)next[2] << 8 | next[3] : next[1];
        if (payload + length > end) {
            break;
        }
        count_message(subscriber, next[0] == FINAL_BINARY, payload, length);
        next = payload + length;
    }
    subscriber->length = (size_t)(end - next);
    memmove(subscriber->inbox, next, subscriber->length);
}

/* Sleeps between polls, so that the server does not pay to wake this process for each frame. */
static void listen_for(int poller, double seconds) {
    struct epoll_event events[256];
    for (double end = seconds_on(CLOCK_MONOTONIC) + seconds; seconds_on(CLOCK_MONOTONIC) < end;) {
        int count = epoll_wait(poller, events, COUNT_OF(events), 0);
        for (int i = 0; i < count; i++) {
            receive(events[i].data.ptr);
        }
        if (count < (int)COUNT_OF(events)) {
            usleep(SWEEP_MICROSECONDS);
        }
    }
}

static void read_messages(void) {
    for (char *line = NULL; getline(&line, &(size_t){0}, stdin) > 0; line = NULL) {
        ARRAY_PUSH(messages, line);
    }
    if (messages.count == 0) {
        errx(2, "no messages on standard input");
    }
}

int main(int count, char **arguments) {
    clockid_t server_clock = 0;
    if (count != ARGUMENTS ||
        clock_getcpuclockid((pid_t)strtol(arguments[2], NULL, 10), &server_clock)) {
        errx(2, "usage: subscribers PORT SERVER_PID COUNT SECONDS json|binary shared|own");
    }
    size_t total = strtoul(arguments[3], NULL, 10);
    bool is_own = strcmp(arguments[6], "own") == 0;
    char *subscription =
        memory_format("{\"type\":\"subscribe\",\"format\":\"%s\",\"audio\":true}", arguments[5]);
    Subscriber *subscribers = memory_allocate_array(total, sizeof *subscribers);
    int poller = epoll_create1(0);
    read_messages();
    for (size_t i = 0; i < total; i++) {
        open_socket(&subscribers[i], (int)strtol(arguments[1], NULL, 10), is_own ? i : 0);
    }
    for (Subscriber *each = subscribers; each < subscribers + total; each++) {
        each->is_sender = is_own || each == subscribers;
        each->next_message = (size_t)(each - subscribers);
        send_text(each, subscription);
        send_next_message(each);
        send_next_message(each); /* one is always queued */
        epoll_ctl(poller, EPOLL_CTL_ADD, each->socket,
                  &(struct epoll_event){EPOLLIN, {.ptr = each}});
    }
    listen_for(poller, WARMING_SECONDS);
    memset(&totals, 0, sizeof totals);
    double before = seconds_on(server_clock);
    listen_for(poller, strtod(arguments[4], NULL));
    printf("{\"frames\":%jd,\"skipped\":%jd,\"bytes\":%jd,\"errors\":%jd,\"audioSeconds\":%f,"
           "\"serverSeconds\":%f}\n",
           (intmax_t)totals.frames, (intmax_t)totals.skipped, (intmax_t)totals.bytes,
           (intmax_t)totals.errors, totals.audio_seconds, seconds_on(server_clock) - before);
    free(subscribers);
    free(subscription);
    return EXIT_SUCCESS;
}
