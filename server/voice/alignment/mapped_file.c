#include "server/voice/alignment/mapped_file.h"

#include "base/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

BmlBytes file_map(const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (file < 0) {
        return (BmlBytes){0};
    }
    size_t length = (size_t)lseek(file, 0, SEEK_END);
    const char *data = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return data == MAP_FAILED ? (BmlBytes){0} : (BmlBytes){data, length};
}

void file_unmap(BmlBytes bytes) {
    if (bytes.data) {
        munmap((void *)bytes.data, bytes.length);
    }
}
