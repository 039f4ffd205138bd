#include "cli/io/protected.h"

#include "base/memory.h"
#include "cli/io/print.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    dev_t device;
    ino_t inode;
    char *name;
    const char *role;
} ProtectedFile;

static ARRAY(ProtectedFile) files;

static void add(const struct stat *status, const char *name, const char *role) {
    if (S_ISREG(status->st_mode)) {
        ARRAY_PUSH(files,
                   (ProtectedFile){status->st_dev, status->st_ino, memory_copy_text(name), role});
    }
}

void protect_file(const char *path, const char *role) {
    struct stat status;
    if (path && stat(path, &status) == 0) {
        add(&status, path, role);
    }
}

void protect_script(const char *operand) {
    struct stat status;
    if (strcmp(operand, "-") != 0) {
        protect_file(operand, "the script");
    } else if (fstat(STDIN_FILENO, &status) == 0) {
        add(&status, "on standard input", "the script");
    }
}

/* If standard output was closed, an input may have been opened under its number. */
static bool stat_standard_output(struct stat *status) {
    return fstat(STDOUT_FILENO, status) == 0 &&
           (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

bool may_write(const char *path) {
    struct stat status;
    if (path ? stat(path, &status) != 0 : !stat_standard_output(&status)) {
        return true;
    }
    ARRAY_FOREACH(file, files) {
        if (file->device == status.st_dev && file->inode == status.st_ino) {
            print_error("bmld: writing to %s would replace %s %s%s",
                        path ? path : "standard output", file->role, file->name,
                        !path && status.st_size == 0 ? "; a shell's > empties it before bmld starts"
                                                     : "");
            return false;
        }
    }
    return true;
}

void protected_clear(void) {
    ARRAY_FOREACH(file, files) {
        free(file->name);
    }
    ARRAY_CLEAR(files);
}
