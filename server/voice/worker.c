#include "server/voice/worker.h"

#include "base/memory.h"
#include "server/voice/synthesis.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { LAST_SENTENCE = '.', EARLIER_SENTENCE = ',' };

char *worker_request(const BmlSentence *sentence) {
    return memory_format("%c%s\n", sentence->is_last ? LAST_SENTENCE : EARLIER_SENTENCE,
                         sentence->words);
}

BmlMessage *worker_parse_answer(const char *line) {
    return bml_message_parse_in(&(BmlDialect){.max_bytes = SIZE_MAX}, line, strlen(line));
}

BmlMessage *worker_synthesize_here(void *user, const BmlSentence *sentence) {
    (void)user;
    char *line = synthesize(sentence);
    BmlMessage *chunk = worker_parse_answer(line);
    free(line);
    return chunk;
}

void worker_run(void) {
    prctl(PR_SET_NAME, "bmld-voice");
    signal(SIGINT, SIG_IGN);      /* a terminal sends it to the daemon too, which stops this */
    closefrom(STDERR_FILENO + 1); /* a socket that was just being accepted */
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 1) {
        line[strcspn(line, "\n")] = '\0';
        char *chunk = synthesize(&(BmlSentence){line + 1, .is_last = *line == LAST_SENTENCE});
        puts(chunk);
        fflush(stdout);
        free(chunk);
    }
    free(line);
}
