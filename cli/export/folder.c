#include "cli/export/folder.h"

#include "base/memory.h"
#include "cli/export/format.h"
#include "cli/io/files.h"
#include "cli/io/print.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *const script_extensions[] = {".json", ".jsonl", ".xml", ".bml", ".sigml", NULL};

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static char *joined(const char *folder, const char *name) {
    return memory_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

static int compare_stems(const char *a, const char *b) {
    int a_length = length_before_extension(a);
    int b_length = length_before_extension(b);
    int order = strncasecmp(a, b, (size_t)(a_length < b_length ? a_length : b_length));
    return order ? order : COMPARE(a_length, b_length);
}

/* Scripts with the same stem sort next to each other. */
static int compare_names(const void *first, const void *second) {
    const char *a = *(char *const *)first;
    const char *b = *(char *const *)second;
    return compare_stems(a, b) ? compare_stems(a, b) : strcmp(a, b);
}

static bool explain(const char *action, const char *path, const char *cause) {
    print_error("bmld: cannot %s %s: %s", action, path, cause);
    return false;
}

/* Skips pipes, which could block for ever. A broken link is listed, so that it gets an error. */
static bool list_scripts(const char *folder, FileNames *scripts) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return explain("read", folder, strerror(errno));
    }
    for (struct dirent *entry = NULL; (entry = readdir(listing));) {
        struct stat status;
        if (file_is_listed(entry->d_name, script_extensions) &&
            (fstatat(dirfd(listing), entry->d_name, &status, 0) != 0 || S_ISREG(status.st_mode))) {
            ARRAY_PUSH(*scripts, memory_copy_text(entry->d_name));
        }
    }
    closedir(listing);
    if (scripts->count == 0) {
        print_error("bmld: there is no .json, .jsonl, .xml, .bml or .sigml file in %s", folder);
        return false;
    }
    qsort(scripts->items, scripts->count, sizeof(char *), compare_names);
    return true;
}

/* Makes the output folder. Returns NULL, or why it cannot be used. */
static const char *prepare_output(const FolderJob *job) {
    struct stat input;
    struct stat output;
    if ((mkdir(job->output, ACCESSPERMS) != 0 && errno != EEXIST) ||
        stat(job->output, &output) != 0 || stat(job->input, &input) != 0) {
        return strerror(errno);
    }
    if (!S_ISDIR(output.st_mode)) {
        return "it is not a folder";
    }
    bool is_same = input.st_dev == output.st_dev && input.st_ino == output.st_ino;
    return is_same && strcmp(job->extension, "jsonl") == 0
               ? "the scripts are there, and JSON Lines could replace them"
               : NULL;
}

/* Whether the output must keep the script's extension to be unique: a.json beside a.xml, or
 * a.json.xml, whose stem is a script's whole name. */
static bool needs_whole_name(const FileNames *scripts, size_t index) {
    const char *name = scripts->items[index];
    char *stem = memory_format("%.*s", length_before_extension(name), name);
    bool could_be_another = file_is_listed(stem, script_extensions);
    free(stem);
    return could_be_another || (index > 0 && compare_stems(name, scripts->items[index - 1]) == 0) ||
           (index + 1 < scripts->count && compare_stems(name, scripts->items[index + 1]) == 0);
}

static bool render_script(const FolderJob *job, const FileNames *scripts, size_t index) {
    const char *name = scripts->items[index];
    int kept = needs_whole_name(scripts, index) ? (int)strlen(name) : length_before_extension(name);
    char *output_name = memory_format("%.*s.%s", kept, name, job->extension);
    char *input = joined(job->input, name);
    char *output = joined(job->output, output_name);
    print_error("[%zu/%zu] %s", index + 1, scripts->count, name);
    bool rendered = job->render(job->context, input, output);
    free(output);
    free(input);
    free(output_name);
    return rendered;
}

/* Failures are named again at the end, where they are not lost among the rest. */
static bool render_scripts(const FolderJob *job, const FileNames *scripts) {
    const char *fault = prepare_output(job);
    if (fault) {
        return explain("write into", job->output, fault);
    }
    ARRAY_FOREACH(name, *scripts) {
        char *input = joined(job->input, *name);
        job->protect(input);
        free(input);
    }
    FileNames failed = {0};
    for (size_t i = 0; i < scripts->count; i++) {
        if (!render_script(job, scripts, i)) {
            ARRAY_PUSH(failed, scripts->items[i]);
        }
    }
    fprintf(stderr, "Rendered %zu of %zu", scripts->count - failed.count, scripts->count);
    ARRAY_FOREACH(name, failed) {
        fputs(name == failed.items ? "; failed: " : ", ", stderr);
        print_visibly(stderr, *name);
    }
    fputc('\n', stderr);
    free(failed.items);
    return failed.count == 0;
}

bool folder_render(const FolderJob *job) {
    FileNames scripts = {0};
    bool rendered = list_scripts(job->input, &scripts) && render_scripts(job, &scripts);
    ARRAY_FOREACH(name, scripts) {
        free(*name);
    }
    free(scripts.items);
    return rendered;
}
