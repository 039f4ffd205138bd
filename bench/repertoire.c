#include "bench/repertoire.h"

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

void repertoire_add(Repertoire *repertoire, const char *path, const char *json) {
    cJSON *entry = cJSON_Parse(json);
    const cJSON *inner = cJSON_GetObjectItemCaseSensitive(entry, "message");
    char *text = cJSON_PrintUnformatted(inner ? inner : entry);
    cJSON_Delete(entry);
    BmlMessage *message = text ? bml_message_parse(text, strlen(text)) : NULL;
    if (!message || !bml_message_is_valid(message)) {
        errx(EXIT_FAILURE, "%s: not a valid message: %.60s", path, json);
    }
    ARRAY_PUSH(repertoire->signs, (Sign){text, strlen(text), message});
}

static void add_lines(Repertoire *repertoire, const char *path) {
    size_t length = 0;
    char *text = read_file(path, &length);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        repertoire_add(repertoire, path, line);
    }
    free(text);
}

static void add_examples(Repertoire *repertoire) {
    glob_t found = {0};
    glob(EXAMPLES "/*.json", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t length = 0;
        char *text = read_file(found.gl_pathv[i], &length);
        repertoire_add(repertoire, found.gl_pathv[i], text);
        free(text);
    }
    globfree(&found);
}

Repertoire repertoire_read(const char *avatar_path, const char *signs_path) {
    Repertoire repertoire = {0};
    if (avatar_path) {
        repertoire.avatar = read_avatar(avatar_path);
        repertoire.rig = bml_avatar_rig(repertoire.avatar);
    } else {
        repertoire.rig = repertoire.human = bml_rig_create_human();
    }
    if (signs_path) {
        add_lines(&repertoire, signs_path);
    } else {
        add_examples(&repertoire);
    }
    if (repertoire.signs.count == 0) {
        errx(EXIT_FAILURE, "%s: no signs", signs_path ? signs_path : EXAMPLES);
    }
    return repertoire;
}

void repertoire_clear(Repertoire *repertoire) {
    ARRAY_FOREACH(sign, repertoire->signs) {
        cJSON_free(sign->text);
        bml_message_destroy(sign->message);
    }
    free(repertoire->signs.items);
    bml_avatar_destroy(repertoire->avatar);
    bml_rig_destroy(repertoire->human);
}
