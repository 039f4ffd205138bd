#include "cli/loading/signs.h"

#include "bml/sigml/sentence.h"
#include "bml/sigml/sigml.h"
#include "cli/loading/files.h"
#include "cli/print.h"

#include <dirent.h>
#include <string.h>

static int is_sign_file(const struct dirent *entry) {
    return file_is_listed(entry->d_name, ".sigml") || file_is_listed(entry->d_name, ".xml");
}

static void print_warnings(FILE *out, const char *path, const Report *report) {
    ARRAY_FOREACH(issue, report->issues) {
        print_visibly(out, path);
        if (xml_issue_line(issue)) {
            fprintf(out, ":%zu", xml_issue_line(issue));
        }
        print_issue(out, "warning", *issue);
    }
}

static bool add_file(Dictionary *signs, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read(path);
    Report report = {0};
    bool is_added = bytes.data && dictionary_add(signs, name, bytes, &report);
    if (!bytes.data) {
        file_explain_failure(path);
    }
    print_warnings(stderr, path, &report);
    report_clear(&report);
    free((char *)bytes.data);
    free(path);
    return is_added;
}

bool signs_load(Resources *resources, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_sign_file, alphasort);
    if (count < 0) {
        file_explain_failure(folder);
        return false;
    }
    int added = 0;
    for (int i = 0; i < count; i++) {
        added += add_file(&resources->signs, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    dictionary_sort(&resources->signs);
    if (added == 0) {
        print_visibly(stderr, folder);
        fputs(": error: there is no NAME.sigml here that can be read\n", stderr);
    } else if (added < count) {
        print_visibly(stderr, folder);
        fprintf(stderr, ": warning: %d of %d files are left out\n", count - added, count);
    }
    return added > 0;
}

void signs_check(const BmlContext *context) {
    size_t clean = 0;
    ARRAY_FOREACH(file, context->signs->files) {
        Report report = {0};
        for (const XmlNode *sign = sigml_first_sign(file->root); sign;
             sign = sigml_next_sign(sign)) {
            Lowering lowering = lowering_begin(context, sign, &report);
            if (sigml_is_gestural(&lowering, sign)) {
                sentence_add(&(Sentence){.speed = 1}, &lowering, sign, true);
            }
            lowering_clear(&lowering);
        }
        print_warnings(stdout, file->name, &report);
        clean += report.issues.count == 0;
        report_clear(&report);
    }
    printf("signs: %zu of %zu files have no warning\n", clean, context->signs->files.count);
}
