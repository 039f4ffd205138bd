/* Preloaded into the daemon by soak.test.js, which needs a figure that is steadier than resident
 * memory. For each byte on standard input it prints, on standard error, the bytes that malloc has
 * handed out and not had back. With $LEAK_BYTES it also leaks that many for each connection. */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static size_t leak_bytes;
static void *volatile leaked;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int accept4(int listener, __SOCKADDR_ARG address, socklen_t *length, int flags) {
    int connection = (int)syscall(SYS_accept4, listener, address, length, flags);
    if (connection >= 0 && leak_bytes > 0) {
        leaked = malloc(leak_bytes);
    }
    return connection;
}

static void *answer(void *unused) {
    for (char byte; read(STDIN_FILENO, &byte, 1) == 1;) {
        struct mallinfo2 heap = mallinfo2();
        dprintf(STDERR_FILENO, "heap %zu\n", heap.uordblks + heap.hblkhd);
    }
    return unused;
}

__attribute__((constructor)) static void start(void) {
    const char *leak = getenv("LEAK_BYTES");
    leak_bytes = leak ? strtoul(leak, NULL, 10) : 0;
    unsetenv("LD_PRELOAD"); /* the voice's worker has its own use for standard input */
    pthread_t thread;
    pthread_create(&thread, NULL, answer, NULL);
}
