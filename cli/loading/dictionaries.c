#include "cli/loading/dictionaries.h"

#include "base/xml/issues.h"
#include "cli/io/files.h"
#include "cli/io/print.h"

#include <string.h>

/* ---- Gestures ---- */

typedef struct {
    char *path, *name;
    BmlBytes text;
    bool is_added;
} GestureFile;

typedef ARRAY(GestureFile) GestureFiles;

static bool read_gesture_files(const char *folder, GestureFiles *files) {
    FileNames names = {0};
    bool are_read = file_list(folder, (const char *[]){".json", NULL}, &names);
    if (are_read && names.count == 0) {
        print_error("%s: warning: there is no NAME.json here, so no gesture is added", folder);
    }
    ARRAY_FOREACH(name, names) {
        char *path = memory_format("%s/%s", folder, *name);
        *strrchr(*name, '.') = '\0';
        GestureFile file = {path, *name, .text = file_read_or_explain(path)};
        are_read &= file.text.data != NULL;
        ARRAY_PUSH(*files, file);
    }
    free(names.items);
    return are_read;
}

/* Except on the last try, a file with any issue is left for later. */
static bool add_gesture(BmlContext *context, const GestureFile *file, bool is_last_try) {
    BmlMessage *message = bml_context_parse(context, file->text.data, file->text.length);
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    bool is_tried = bml_message_is_valid(message) && (is_last_try || count == 0);
    bool is_added = is_tried && bml_context_add_gesture(context, file->name, message);
    if (is_added || is_last_try) {
        const char *severity = is_added ? "warning" : "error";
        print_issues(file->path, severity, issues, count);
        issues = bml_context_issues(context, &count);
        print_issues(file->path, severity, issues, is_tried ? count : 0);
    }
    bml_message_destroy(message);
    return is_added;
}

/* A gesture may name another that sorts after it, so passes are repeated until one adds nothing. */
static void add_clean_gestures(BmlContext *context, GestureFiles *files) {
    for (bool has_added = true; has_added;) {
        has_added = false;
        ARRAY_FOREACH(file, *files) {
            if (!file->is_added && add_gesture(context, file, false)) {
                file->is_added = has_added = true;
            }
        }
    }
}

bool gestures_load(BmlContext *context, const char *folder) {
    GestureFiles files = {0};
    bool are_read = read_gesture_files(folder, &files);
    if (are_read) {
        add_clean_gestures(context, &files);
    }
    bool are_added = are_read;
    ARRAY_FOREACH(file, files) {
        are_added &= are_read && (file->is_added || add_gesture(context, file, true));
        free(file->path);
        free(file->name);
        free((char *)file->text.data);
    }
    free(files.items);
    return are_added;
}

/* ---- Signs ---- */

/* Prints the context's issues, and returns how many there were. */
static size_t print_warnings(FILE *out, const char *path, const BmlContext *context) {
    size_t count = 0;
    const BmlIssue *issues = bml_context_issues(context, &count);
    for (size_t i = 0; i < count; i++) {
        print_visibly(out, path);
        if (xml_issue_line(&issues[i])) {
            fprintf(out, ":%zu", xml_issue_line(&issues[i]));
        }
        print_issue(out, "warning", issues[i]);
    }
    return count;
}

static bool add_sign_file(BmlContext *context, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read_or_explain(path);
    bool is_added = bytes.data && bml_context_add_signs(context, name, bytes);
    if (bytes.data) {
        print_warnings(stderr, path, context);
    }
    free((char *)bytes.data);
    free(path);
    return is_added;
}

bool signs_load(BmlContext *context, const char *folder) {
    FileNames names = {0};
    if (!file_list(folder, (const char *[]){".sigml", ".xml", NULL}, &names)) {
        return false;
    }
    size_t count = names.count;
    size_t added = 0;
    ARRAY_FOREACH(name, names) {
        added += add_sign_file(context, folder, *name);
        free(*name);
    }
    free(names.items);
    if (added == 0) {
        print_error("%s: error: there is no NAME.sigml here that can be read", folder);
    } else if (added < count) {
        print_error("%s: warning: %zu of %zu files are left out", folder, count - added, count);
    }
    return added > 0;
}

void signs_check(BmlContext *context) {
    size_t count = 0;
    size_t clean = 0;
    for (const char *name; (name = bml_context_check_signs(context, count)); count++) {
        clean += print_warnings(stdout, name, context) == 0;
    }
    printf("signs: %zu of %zu files have no warning\n", clean, count);
}
