/* Rendering each script in one folder to a file in another. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *input, *output; /* folders; the second is made if need be */
    const char *extension;      /* of the files to write */

    void (*protect)(const char *input); /* is called for every script before any is rendered */

    /* Returns false after saying why on standard error. */
    bool (*render)(void *context, const char *input, const char *output);
    void *context;
} FolderJob;

bool is_folder(const char *path);

/* Shows its progress on standard error, and goes on past a file that fails. Returns whether there
 * were scripts, and all of them were rendered. */
bool folder_render(const FolderJob *job);
