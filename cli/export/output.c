#include "cli/export/output.h"

#include "base/memory.h"
#include "cli/io/print.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MOST_TEMPORARIES = 2, MOST_LINKS = 40 };

/* ---- Signals ---- */

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGPIPE,
                                    SIGALRM, SIGTERM, SIGXCPU, SIGUSR1, SIGUSR2};

static const char *_Atomic temporaries[MOST_TEMPORARIES];

static void remove_temporaries_and_die(int number) {
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *temporary = temporaries[i];
        if (temporary) {
            unlink(temporary);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, as under nohup, stays ignored. */
static void catch_signals(void) {
    signal(SIGXFSZ, SIG_IGN); /* a file that outgrows `ulimit -f` fails like any other */
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        if (signal(fatal_signals[i], remove_temporaries_and_die) == SIG_IGN) {
            signal(fatal_signals[i], SIG_IGN);
        }
    }
}

static void replace_temporary(const char *former, const char *next) {
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        if (temporaries[i] == former) {
            temporaries[i] = next;
            return;
        }
    }
    assert(!former && !next); /* or more outputs are open than MOST_TEMPORARIES */
}

/* ---- Files ---- */

bool output_explain_failure(const Output *output) {
    print_error("bmld: cannot write %s: %s", output->path ? output->path : "standard output",
                strerror(errno));
    return false;
}

static char *path_beside(const char *path, const char *name) {
    return memory_format("%.*s%s", (int)(basename(path) - path), path, name);
}

/* Whether the link is in /proc, as /dev/stdout's is. Such a link stands for an open file, which
 * must be written in place: its holder would not see a new file of the same name. */
static bool is_descriptor(const char *link) {
    char *folder = path_beside(link, ".");
    struct statfs system;
    bool is_in_proc = statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
    free(folder);
    return is_in_proc;
}

/* The name at the end of a path's links, whether or not a file has it. NULL if there is none. */
static char *follow_links(const char *path, int links_left) {
    char text[PATH_MAX] = "";
    if (readlink(path, text, sizeof text - 1) < 0) {
        return memory_copy_text(path);
    }
    if (links_left == 0 || is_descriptor(path)) {
        return NULL;
    }
    char *next = path_beside(text[0] == '/' ? "" : path, text);
    char *end = follow_links(next, links_left - 1);
    free(next);
    return end;
}

static mode_t usual_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* No signal may come between making the file and listing it. */
static FILE *open_temporary(Output *output, mode_t mode) {
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &former);
    catch_signals();
    char *temporary = path_beside(output->target, ".bmld-XXXXXX");
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        free(temporary);
    } else {
        replace_temporary(NULL, output->temporary = temporary);
        fchmod(descriptor, mode); /* a file system without modes is no reason to fail */
    }
    sigprocmask(SIG_SETMASK, &former, NULL);
    return descriptor < 0 ? NULL : memory_checked(fdopen(descriptor, "wb"));
}

bool output_open(Output *output, const char *path) {
    *output = (Output){.path = path};
    struct stat status;
    bool exists = path && stat(path, &status) == 0;
    if (path && (!exists || S_ISREG(status.st_mode))) {
        output->target = follow_links(path, MOST_LINKS);
    }
    if (!output->target) {
        output->file = path ? fopen(path, "wb") : stdout;
    } else if (!exists || access(path, W_OK) == 0) {
        output->file = open_temporary(output, exists ? status.st_mode & ACCESSPERMS : usual_mode());
    }
    return output->file || output_explain_failure(output);
}

bool output_close(Output *output) {
    bool written = !ferror(output->file);
    written = fclose(output->file) == 0 && written;
    output->file = NULL;
    return written || output_explain_failure(output);
}

static void forget_temporary(Output *output) {
    replace_temporary(output->temporary, NULL);
    free(output->temporary);
    output->temporary = NULL;
}

bool output_keep(Output *output) {
    if (output->temporary && rename(output->temporary, output->target) != 0) {
        return output_explain_failure(output);
    }
    forget_temporary(output);
    return true;
}

void output_clear(Output *output) {
    if (output->file) {
        fclose(output->file);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    forget_temporary(output);
    free(output->target);
}
