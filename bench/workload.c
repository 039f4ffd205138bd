#include "bench/workload.h"

#include <cJSON.h>
#include <err.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The caller frees the result, which ends in an extra NUL. */
static char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    char *bytes = memory_allocate((size_t)status.st_size + 1);
    *length = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return bytes;
}

static BmlAvatar *read_avatar(const char *path) {
    size_t length = 0;
    char *bytes = read_file(path, &length);
    BmlAvatar *avatar = bml_avatar_read(&(BmlAvatarFiles){.model = {bytes, length}});
    free(bytes);
    if (!bml_avatar_rig(avatar)) {
        errx(EXIT_FAILURE, "%s: not a usable avatar", path);
    }
    return avatar;
}

void workload_add(Workload *workload, const char *path, const char *json) {
    cJSON *entry = cJSON_Parse(json);
    const cJSON *inner = cJSON_GetObjectItemCaseSensitive(entry, "message");
    char *text = cJSON_PrintUnformatted(inner ? inner : entry);
    cJSON_Delete(entry);
    BmlMessage *message = text ? bml_context_parse(workload->context, text, strlen(text)) : NULL;
    if (!message || !bml_message_is_valid(message)) {
        errx(EXIT_FAILURE, "%s: not a valid message: %.60s", path, json);
    }
    ARRAY_PUSH(workload->entries, (Entry){text, strlen(text), message});
}

static void add_lines(Workload *workload, const char *path) {
    size_t length = 0;
    char *text = read_file(path, &length);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        workload_add(workload, path, line);
    }
    free(text);
}

static void add_examples(Workload *workload) {
    glob_t found = {0};
    glob(EXAMPLES "/*.json", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t length = 0;
        char *text = read_file(found.gl_pathv[i], &length);
        workload_add(workload, found.gl_pathv[i], text);
        free(text);
    }
    globfree(&found);
}

Workload workload_read(const char *avatar_path, const char *signs_path) {
    Workload workload = {.context = bml_context_create(NULL)};
    if (avatar_path) {
        workload.avatar = read_avatar(avatar_path);
        workload.rig = bml_avatar_rig(workload.avatar);
    } else {
        workload.rig = workload.human = bml_rig_create_human();
    }
    if (signs_path) {
        add_lines(&workload, signs_path);
    } else {
        add_examples(&workload);
    }
    if (workload.entries.count == 0) {
        errx(EXIT_FAILURE, "%s: no signs", signs_path ? signs_path : EXAMPLES);
    }
    return workload;
}

void workload_clear(Workload *workload) {
    ARRAY_FOREACH(entry, workload->entries) {
        cJSON_free(entry->text);
        bml_message_destroy(entry->message);
    }
    free(workload->entries.items);
    bml_context_destroy(workload->context);
    bml_avatar_destroy(workload->avatar);
    bml_rig_destroy(workload->human);
}
