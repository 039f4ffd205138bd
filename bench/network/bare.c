/* The least that a server could do: one `send` of one ready-made frame to each subscriber, 60 times
 * a second.
 *
 *   bare COUNT FRAME_BYTES */
#include "base/memory.h"

#include <arpa/inet.h>
#include <endian.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FRAMES_A_SECOND = 60, NANOSECONDS_A_SECOND = 1000000000, HEAD_BYTES = 4 };

static int listen_on_free_port(void) {
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, length) || listen(listener, SOMAXCONN) ||
        getsockname(listener, (struct sockaddr *)&address, &length)) {
        err(1, "cannot listen");
    }
    dprintf(STDOUT_FILENO, "ws://127.0.0.1:%d\n", ntohs(address.sin_port));
    return listener;
}

int main(int count, char **arguments) {
    if (count != 3) {
        errx(2, "usage: bare COUNT FRAME_BYTES");
    }
    size_t total = strtoul(arguments[1], NULL, 10);
    uint16_t length = (uint16_t)strtoul(arguments[2], NULL, 10);
    int *sockets = memory_allocate_array(total, sizeof *sockets);
    int listener = listen_on_free_port();
    for (size_t i = 0; i < total; i++) {
        sockets[i] = accept(listener, NULL, NULL);
        dprintf(sockets[i], "HTTP/1.1 101 Switching Protocols\r\n\r\n");
    }
    unsigned char frame[HEAD_BYTES + UINT16_MAX] = {0x82, 126, (unsigned char)(length >> 8),
                                                    (unsigned char)length};
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (uint64_t sequence = 1;; sequence++) {
        memcpy(frame + HEAD_BYTES + 1, &(uint64_t){htole64(sequence)}, sizeof sequence);
        for (size_t i = 0; i < total; i++) {
            send(sockets[i], frame, HEAD_BYTES + (size_t)length, MSG_NOSIGNAL);
        }
        due.tv_nsec += NANOSECONDS_A_SECOND / FRAMES_A_SECOND;
        due = (struct timespec){due.tv_sec + due.tv_nsec / NANOSECONDS_A_SECOND,
                                due.tv_nsec % NANOSECONDS_A_SECOND};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
}
