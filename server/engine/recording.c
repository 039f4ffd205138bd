#include "server/engine/recording.h"

#include "base/clock.h"
#include "base/json/syntax.h"
#include "server/protocol/request.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const event_names[RECORDED_KIND_COUNT] = {
    [RECORDED_MESSAGE] = "message",     [RECORDED_REFUSED] = "refused",
    [RECORDED_RECLAIMED] = "reclaimed", [RECORDED_STOPPED] = "stopped",
    [RECORDED_VOICED] = "voiced",       [RECORDED_UNVOICED] = "unvoiced",
};

char *recording_encode_name(const char *character) {
    if (text_is_utf8(character)) {
        return memory_copy_text(character);
    }
    char *encoded = memory_allocate(strlen(character) * strlen("/ff") + 1);
    for (size_t i = 0; character[i]; i++) {
        sprintf(encoded + i * strlen("/ff"), "/%02x", (unsigned char)character[i]);
    }
    return encoded;
}

/* ---- Writing ---- */

/* Takes over `object`. */
static bool write_line(int descriptor, cJSON *object) {
    char *text = json_print_and_delete(object);
    size_t length = strlen(text);
    text[length++] = '\n';
    size_t done = 0;
    for (ssize_t written = 0; done < length && written >= 0; done += (size_t)later(written, 0)) {
        written = write(descriptor, text + done, length - done);
    }
    int error = errno;
    free(text);
    errno = error;
    return done == length;
}

/* Makes the path absolute. Symbolic links are not resolved, since a model's other files are looked
 * for beside the name that was given. */
static cJSON *describe_path(const char *path) {
    char *folder = *path != '/' ? getcwd(NULL, 0) : NULL;
    char *whole = folder ? memory_format("%s/%s", folder, path) : NULL;
    cJSON *json = cJSON_CreateString(whole ? whole : path);
    free(whole);
    free(folder);
    return json;
}

static void add_strings(cJSON *object, const char *key, Strings strings,
                        cJSON *(*describe)(const char *)) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    ARRAY_FOREACH(string, strings) {
        cJSON_AddItemToArray(list, describe(*string));
    }
}

static cJSON *describe_settings(const RunSettings *settings) {
    char seed[sizeof "18446744073709551615"]; /* a string, since a double cannot hold every one */
    snprintf(seed, sizeof seed, "%" PRIu64, settings->character.seed);
    cJSON *object = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(object, "type", "recording");
    cJSON_AddNumberToObject(object, "version", RECORDING_VERSION);
    cJSON_AddNumberToObject(object, "fps", settings->fps);
    cJSON_AddStringToObject(object, "seed", seed);
    cJSON_AddBoolToObject(object, "noIdle", settings->character.no_idle);
    cJSON_AddNumberToObject(object, "life", settings->life);
    cJSON_AddNumberToObject(object, "expressivity", settings->expressivity);
    add_strings(object, "conversation", settings->conversation, describe_path);
    add_strings(object, "gestures", settings->gestures, describe_path);
    add_strings(object, "signs", settings->signs, describe_path);
    cJSON_AddItemToObject(object, "targets",
                          settings->targets ? cJSON_Duplicate(settings->targets, true)
                                            : cJSON_CreateObject());
    cJSON *avatars = cJSON_AddArrayToObject(object, "avatars");
    ARRAY_FOREACH(avatar, settings->avatars) {
        cJSON *files = cJSON_CreateObject();
        cJSON_AddStringToObject(files, "name", avatar->name);
        cJSON_AddItemToObject(files, "file", describe_path(avatar->file));
        if (avatar->overrides) {
            cJSON_AddItemToObject(files, "overrides", describe_path(avatar->overrides));
        }
        cJSON_AddItemToArray(avatars, files);
    }
    add_strings(object, "animations", settings->animations, cJSON_CreateString);
    return object;
}

/* Renames a recording that is not empty to the first free PATH.N. Returns false with errno set. */
static bool rotate(const char *given) {
    char path[PATH_MAX];
    struct stat status;
    if (!realpath(given, path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size == 0) {
        return true;
    }
    char *other = NULL;
    for (int number = 1; !other || access(other, F_OK) == 0; number++) {
        free(other);
        other = memory_format("%s.%d", path, number);
    }
    bool moved = rename(path, other) == 0;
    free(other);
    return moved;
}

int recording_create(const char *path, const RunSettings *settings) {
    int descriptor = rotate(path)
                         ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR)
                         : NONE;
    if (descriptor != NONE && !write_line(descriptor, describe_settings(settings))) {
        close(descriptor);
        return NONE;
    }
    return descriptor;
}

bool recording_add(int descriptor, RecordedEntry entry) {
    assert((entry.kind >= RECORDED_VOICED) == (entry.ticket != 0));
    cJSON *object = memory_checked(cJSON_CreateObject());
    cJSON_AddNumberToObject(object, "at", time_to_seconds(entry.time));
    cJSON_AddStringToObject(object, "event", event_names[entry.kind]);
    if (entry.character) {
        char *character = recording_encode_name(entry.character);
        cJSON_AddStringToObject(object, "character", character);
        free(character);
    }
    if (entry.ticket) {
        cJSON_AddNumberToObject(object, "ticket", (double)entry.ticket);
    }
    if (entry.message) {
        cJSON_AddRawToObject(object, "text", entry.message);
    }
    return write_line(descriptor, object);
}

/* ---- Reading ---- */

static const char *text_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

/* NaN if there is none. */
static double number_at(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

/* Whether only space follows the JSON that stopped at `end`. */
static bool ends_line(BmlBytes line, const char *end) {
    return end + strspn(end, " \t\r\n") == line.data + line.length;
}

static bool read_strings(const cJSON *object, const char *key, Strings *strings) {
    bool is_valid = true;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(object, key)) {
        is_valid &= cJSON_IsString(item);
        ARRAY_PUSH(*strings, cJSON_GetStringValue(item));
    }
    return is_valid;
}

static bool read_settings(const cJSON *object, RunSettings *settings) {
    const char *seed = text_at(object, "seed");
    settings->fps = number_at(object, "fps");
    settings->character = (BmlOptions){seed ? strtoull(seed, NULL, 10) : 0,
                                       cJSON_IsTrue(cJSON_GetObjectItem(object, "noIdle"))};
    /* Version 1 is older than --life, and plays as if that were 0. */
    settings->life = number_at(object, "version") == 1 ? 0 : number_at(object, "life");
    settings->has_old_speech_rules = number_at(object, "version") <= 2;
    settings->expressivity =
        cJSON_HasObjectItem(object, "expressivity") ? number_at(object, "expressivity") : 0;
    bool is_valid = seed && settings->expressivity >= 0 && settings->expressivity <= 1 &&
                    settings->fps >= MIN_FPS && settings->fps <= MAX_FPS && settings->life >= 0 &&
                    settings->life <= 1;
    const cJSON *item = NULL;
    is_valid &= read_strings(object, "gestures", &settings->gestures);
    is_valid &= read_strings(object, "conversation", &settings->conversation);
    is_valid &= read_strings(object, "signs", &settings->signs);
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(object, "targets")) {
        is_valid =
            is_valid && item->string && settings_add_target(&settings->targets, item->string, item);
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(object, "avatars")) {
        is_valid &= text_at(item, "name") && text_at(item, "file");
        ARRAY_PUSH(settings->avatars, (AvatarFiles){text_at(item, "name"), text_at(item, "file"),
                                                    text_at(item, "overrides")});
    }
    return read_strings(object, "animations", &settings->animations) && is_valid;
}

HeaderOutcome recording_read_header(BmlBytes line, RunSettings *settings, cJSON **tree) {
    const char *end = NULL;
    *tree = cJSON_ParseWithLengthOpts(line.data, line.length, &end, false);
    const char *type = text_at(*tree, "type");
    double version = number_at(*tree, "version");
    if (!type || strcmp(type, "recording") != 0) {
        return HEADER_ABSENT;
    }
    if ((version == 1 || version == 2 || version == RECORDING_VERSION) && ends_line(line, end) &&
        read_settings(*tree, settings)) {
        return HEADER_READ;
    }
    return version > RECORDING_VERSION ? HEADER_TOO_NEW : HEADER_DAMAGED;
}

cJSON *recording_read_entry(BmlBytes line, RecordedEntry *entry) {
    const double latest_seconds = 1e9;
    const double largest_ticket = 1e15;
    const char *end = NULL;
    cJSON *object = cJSON_ParseWithLengthOpts(line.data, line.length, &end, false);
    const char *event = text_at(object, "event");
    double seconds = number_at(object, "at");
    *entry = (RecordedEntry){0, 0, text_at(object, "character"), text_at(object, "text"), 0};
    double ticket = number_at(object, "ticket");
    while (event && entry->kind < RECORDED_KIND_COUNT &&
           strcmp(event, event_names[entry->kind]) != 0) {
        entry->kind++;
    }
    if (!event || entry->kind == RECORDED_KIND_COUNT ||
        !(seconds >= 0 && seconds < latest_seconds) ||
        (entry->kind != RECORDED_STOPPED && !entry->character) ||
        (entry->kind == RECORDED_MESSAGE && !entry->message) ||
        (entry->kind >= RECORDED_VOICED &&
         !(entry->message && ticket >= 1 && ticket < largest_ticket)) ||
        !ends_line(line, end)) {
        cJSON_Delete(object);
        return NULL;
    }
    entry->ticket = entry->kind >= RECORDED_VOICED ? (uint64_t)ticket : 0;
    entry->time = time_from_seconds(seconds);
    return object;
}
