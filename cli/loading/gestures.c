#include "cli/loading/gestures.h"

#include "base/memory.h"
#include "cli/io/files.h"
#include "cli/io/print.h"

#include <dirent.h>
#include <string.h>

static const char extension[] = ".json";

typedef struct {
    char *path, *name;
    BmlBytes text;
} GestureFile;

typedef ARRAY(GestureFile) GestureFiles;

static int is_gesture_file(const struct dirent *entry) {
    return file_is_listed(entry->d_name, extension);
}

static bool read_files(const char *folder, GestureFiles *files) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_gesture_file, alphasort);
    if (count < 0) {
        file_explain_failure(folder);
        return false;
    }
    bool are_read = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = memory_format("%s/%s", folder, name);
        GestureFile file = {path, memory_checked(strndup(name, strlen(name) - strlen(extension))),
                            file_read(path)};
        if (!file.text.data) {
            file_explain_failure(path);
        }
        are_read &= file.text.data != NULL;
        ARRAY_PUSH(*files, file);
        free(entries[i]);
    }
    free((void *)entries);
    if (count == 0) {
        print_visibly(stderr, folder);
        fputs(": warning: there is no NAME.json here, so no gesture is added\n", stderr);
    }
    return are_read;
}

static void print_issues(const GestureFile *file, bool is_added, const BmlIssue *issues,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        print_visibly(stderr, file->path);
        print_issue(stderr, is_added ? "warning" : "error", issues[i]);
    }
}

/* Unless this `is_last_try`, a file that has any issue is left for later. */
static bool add(BmlContext *context, const GestureFile *file, bool is_last_try) {
    BmlMessage *message = bml_context_parse(context, file->text.data, file->text.length);
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    bool is_tried = bml_message_is_valid(message) && (is_last_try || count == 0);
    bool is_added = is_tried && bml_context_add_gesture(context, file->name, message);
    if (is_added || is_last_try) {
        print_issues(file, is_added, issues, count);
        issues = bml_context_issues(context, &count);
        print_issues(file, is_added, issues, is_tried ? count : 0);
    }
    bml_message_destroy(message);
    return is_added;
}

static void clear(GestureFile *file) {
    free(file->path);
    free(file->name);
    free((char *)file->text.data);
}

/* One may use another by name, whatever their order, so they are tried until no more can be added.
 */
static void add_clean_ones(BmlContext *context, GestureFiles *files) {
    for (size_t before = 0; before != files->count;) {
        before = files->count;
        files->count = 0;
        for (size_t i = 0; i < before; i++) {
            if (add(context, &files->items[i], false)) {
                clear(&files->items[i]);
            } else {
                files->items[files->count++] = files->items[i];
            }
        }
    }
}

bool gestures_load(BmlContext *context, const char *folder) {
    GestureFiles files = {0};
    bool are_read = read_files(folder, &files);
    if (are_read) {
        add_clean_ones(context, &files);
    }
    bool are_added = are_read;
    ARRAY_FOREACH(file, files) {
        are_added &= are_read && add(context, file, true);
        clear(file);
    }
    free(files.items);
    return are_added;
}
