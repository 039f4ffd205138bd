#include "cli/loading/model_folder.h"

#include "base/path.h"
#include "cli/io/files.h"

#include <string.h>
#include <sys/stat.h>

ModelFolder model_folder_create(const char *model_path) {
    char *given = memory_format("%.*s.", (int)(basename(model_path) - model_path), model_path);
    char *real = realpath(given, NULL);
    ModelFolder model_folder = {
        .folder = real ? memory_format("%s/", strcmp(real, "/") == 0 ? "" : real) : NULL};
    free(real);
    free(given);
    return model_folder;
}

void model_folder_clear(ModelFolder *model_folder) {
    free(model_folder->folder);
    assets_clear(&model_folder->read);
}

/* Opening a pipe or a device could wait for ever. */
static bool may_read(const ModelFolder *model_folder, const char *real_path) {
    size_t length = strlen(model_folder->folder);
    struct stat status;
    return strncmp(real_path, model_folder->folder, length) == 0 &&
           !path_is_hidden(real_path + length) && stat(real_path, &status) == 0 &&
           S_ISREG(status.st_mode);
}

BmlBytes model_folder_fetch(void *context, const char *relative) {
    ModelFolder *model_folder = context;
    const Asset *known = assets_find(&model_folder->read, relative);
    if (known || !model_folder->folder) {
        return known ? known->bytes : (BmlBytes){0};
    }
    char *path = memory_format("%s%s", model_folder->folder, relative);
    char *real_path = realpath(path, NULL);
    BmlBytes bytes =
        real_path && may_read(model_folder, real_path) ? file_read(real_path) : (BmlBytes){0};
    if (bytes.data) {
        assets_add(&model_folder->read, memory_copy_text(relative), bytes);
    }
    free(real_path);
    free(path);
    return bytes;
}

void model_folder_publish(ModelFolder *model_folder, const BmlAvatar *avatar, const char *prefix,
                          Assets *assets) {
    ARRAY_FOREACH(file, model_folder->read) {
        BmlBytes bytes = {file->bytes.data, bml_avatar_file_length(avatar, file->path)};
        if (bytes.length > 0) {
            assets_add(assets, memory_format("%s%s", prefix, file->path), bytes);
            file->bytes = (BmlBytes){0};
        }
    }
}
