#include "cli/loading/signs.h"

#include "base/memory.h"
#include "bml/xml/issues.h"
#include "cli/io/files.h"
#include "cli/io/print.h"

#include <dirent.h>
#include <string.h>

static int is_sign_file(const struct dirent *entry) {
    return file_is_listed(entry->d_name, ".sigml") || file_is_listed(entry->d_name, ".xml");
}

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

static bool add_file(BmlContext *context, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read(path);
    bool is_added = bytes.data && bml_context_add_signs(context, name, bytes);
    if (bytes.data) {
        print_warnings(stderr, path, context);
    } else {
        file_explain_failure(path);
    }
    free((char *)bytes.data);
    free(path);
    return is_added;
}

bool signs_load(BmlContext *context, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_sign_file, alphasort);
    if (count < 0) {
        file_explain_failure(folder);
        return false;
    }
    int added = 0;
    for (int i = 0; i < count; i++) {
        added += add_file(context, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    if (added == 0) {
        print_visibly(stderr, folder);
        fputs(": error: there is no NAME.sigml here that can be read\n", stderr);
    } else if (added < count) {
        print_visibly(stderr, folder);
        fprintf(stderr, ": warning: %d of %d files are left out\n", count - added, count);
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
