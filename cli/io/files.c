#include "cli/io/files.h"

#include "base/memory.h"
#include "cli/io/print.h"
#include "cli/io/protected.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

enum { MAX_FILE_MEBIBYTES = 256, MAX_FILE_BYTES = MAX_FILE_MEBIBYTES << 20, FIRST_BYTES = 1 << 16 };

BmlBytes file_read_line(FILE *file) {
    char *data = memory_allocate(FIRST_BYTES + 1);
    size_t length = 0;
    for (int byte = 0; byte != '\n' && length < FIRST_BYTES && (byte = getc(file)) != EOF;) {
        data[length++] = (char)byte;
    }
    return (BmlBytes){data, length};
}

BmlBytes file_read_rest(FILE *file, BmlBytes head) {
    char *data = memcpy(memory_allocate(head.length + 1), head.data, head.length);
    size_t length = head.length;
    for (size_t capacity = FIRST_BYTES;; capacity *= 2) {
        data = memory_checked(realloc(data, capacity + 1));
        length += fread(data + length, 1, capacity + 1 - length, file);
        if (length <= capacity && !ferror(file)) {
            data[length] = '\0';
            return (BmlBytes){data, length};
        }
        if (ferror(file) || length > MAX_FILE_BYTES) {
            errno = ferror(file) ? errno : EFBIG;
            free(data);
            return (BmlBytes){0};
        }
    }
}

BmlBytes file_read(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return (BmlBytes){0};
    }
    protect_file(path, "the input");
    BmlBytes bytes = file_read_rest(file, (BmlBytes){"", 0});
    int error = errno;
    fclose(file);
    errno = error;
    return bytes;
}

BmlBytes file_read_or_explain(const char *path) {
    BmlBytes bytes = file_read(path);
    if (!bytes.data) {
        file_explain_failure(path);
    }
    return bytes;
}

/* Hidden files are editors' and systems' own, such as the "._NAME" that macOS leaves. */
bool file_is_listed(const char *name, const char *const *extensions) {
    const char *dot = strrchr(name, '.');
    while (dot && *extensions && strcasecmp(dot, *extensions) != 0) {
        extensions++;
    }
    return name[0] != '.' && dot && *extensions;
}

bool file_list(const char *folder, const char *const *extensions, FileNames *names) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        file_explain_failure(folder);
        return false;
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (file_is_listed(name, extensions)) {
            ARRAY_PUSH(*names, memory_copy_text(name));
        }
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

void file_explain_failure(const char *name) {
    if (errno == EFBIG) {
        print_error("bmld: cannot read %s: it is past the limit of %d MiB", name,
                    MAX_FILE_MEBIBYTES);
    } else {
        print_error("bmld: cannot read %s: %s", name, strerror(errno));
    }
}
