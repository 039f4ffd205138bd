#include "cli/export/output.h"

#include "base/memory.h"
#include "cli/io/print.h"
#include "cli/io/protected.h"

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

static bool is_same_inode(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

/* Whether two files that do not exist would have the same name in the same folder. */
static bool have_one_place(const char *path, const char *other) {
    char *folders[] = {path_beside(path, "."), path_beside(other, ".")};
    struct stat first;
    struct stat second;
    bool is_same = strcmp(basename(path), basename(other)) == 0 && stat(folders[0], &first) == 0 &&
                   stat(folders[1], &second) == 0 && is_same_inode(&first, &second);
    free(folders[0]);
    free(folders[1]);
    return is_same;
}

static bool stat_output(const char *path, struct stat *status) {
    return (path ? stat(path, status) : fstat(STDOUT_FILENO, status)) == 0;
}

bool outputs_are_one(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    if (stat_output(path, &first) && stat_output(other, &second)) {
        return is_same_inode(&first, &second) && !S_ISCHR(first.st_mode); /* such as /dev/null */
    }
    char *ends[] = {path ? follow_links(path, MOST_LINKS) : NULL,
                    other ? follow_links(other, MOST_LINKS) : NULL};
    bool are_one = ends[0] && ends[1] && have_one_place(ends[0], ends[1]);
    free(ends[0]);
    free(ends[1]);
    return are_one;
}

static mode_t usual_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* Only root may give a file away, but anyone may keep a group of their own. A file system without
 * owners or modes is no reason to fail. */
static void copy_permissions(int descriptor, const struct stat *former) {
    if (former && fchown(descriptor, former->st_uid, former->st_gid) != 0) {
        (void)!fchown(descriptor, (uid_t)-1, former->st_gid);
    }
    fchmod(descriptor, former ? former->st_mode & ACCESSPERMS : usual_mode());
}

/* No signal may come between making the file and listing it. */
static FILE *open_temporary(Output *output, const struct stat *replaced) {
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
        copy_permissions(descriptor, replaced);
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
        /* To truncate /dev/stdout would undo a shell's >>. */
        output->file = path ? fopen(path, "ab") : stdout;
    } else if (!exists || access(path, W_OK) == 0) {
        output->file = open_temporary(output, exists ? &status : NULL);
        output->replaces_data = exists && status.st_size > 0;
    }
    return output->file || output_explain_failure(output);
}

bool output_close(Output *output) {
    if (output->file == stdout) {
        return print_finish();
    }
    /* Without fsync, a crash soon after the rename could leave neither the old data nor the new. */
    bool written = fflush(output->file) == 0 && !ferror(output->file) &&
                   (!output->temporary || fsync(fileno(output->file)) == 0);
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
    protect_file(output->target, "the output");
    return true;
}

void output_clear(Output *output) {
    if (output->file && output->file != stdout) {
        fclose(output->file);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    forget_temporary(output);
    free(output->target);
}
