#include "cli/export/output.h"

#include "base/memory.h"
#include "cli/print.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MOST_DRAFTS = 2, MOST_LINKS = 40 };

/* ---- Signals ---- */

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGPIPE,
                                    SIGALRM, SIGTERM, SIGXCPU, SIGUSR1, SIGUSR2};

static const char *_Atomic drafts[MOST_DRAFTS];

static void remove_drafts_and_die(int number) {
    for (size_t i = 0; i < MOST_DRAFTS; i++) {
        const char *draft = drafts[i];
        if (draft) {
            unlink(draft);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

/* One that is ignored, as under nohup, stays so. */
static void catch_signals(void) {
    signal(SIGXFSZ, SIG_IGN); /* a file that outgrows `ulimit -f` fails like any other */
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        if (signal(fatal_signals[i], remove_drafts_and_die) == SIG_IGN) {
            signal(fatal_signals[i], SIG_IGN);
        }
    }
}

static void replace_draft(const char *former, const char *next) {
    for (size_t i = 0; i < MOST_DRAFTS; i++) {
        if (drafts[i] == former) {
            drafts[i] = next;
            return;
        }
    }
}

/* ---- Files ---- */

bool output_explain_failure(const Output *output) {
    int error = errno;
    fputs("bmld: cannot write ", stderr);
    print_visibly(stderr, output->path ? output->path : "standard output");
    fprintf(stderr, ": %s\n", strerror(error));
    return false;
}

static char *path_beside(const char *path, const char *name) {
    return memory_format("%.*s%s", (int)(basename(path) - path), path, name);
}

/* /dev/stdout leads through such a link. It stands for a file that is open already, and whoever has
 * it open would not see a new file of the same name. */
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
static FILE *open_draft(Output *output, mode_t mode) {
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &former);
    catch_signals();
    char *draft = path_beside(output->target, ".bmld-XXXXXX");
    int descriptor = mkstemp(draft);
    if (descriptor < 0) {
        free(draft);
    } else {
        replace_draft(NULL, output->draft = draft);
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
        output->file = open_draft(output, exists ? status.st_mode & ACCESSPERMS : usual_mode());
    }
    return output->file || output_explain_failure(output);
}

bool output_close(Output *output) {
    bool written = !ferror(output->file);
    written = fclose(output->file) == 0 && written;
    output->file = NULL;
    return written || output_explain_failure(output);
}

static void forget_draft(Output *output) {
    replace_draft(output->draft, NULL);
    free(output->draft);
    output->draft = NULL;
}

bool output_keep(Output *output) {
    if (output->draft && rename(output->draft, output->target) != 0) {
        return output_explain_failure(output);
    }
    forget_draft(output);
    return true;
}

void output_clear(Output *output) {
    if (output->file) {
        fclose(output->file);
    }
    if (output->draft) {
        unlink(output->draft);
    }
    forget_draft(output);
    free(output->target);
}
