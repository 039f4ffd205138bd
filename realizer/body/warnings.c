#include "realizer/body/warnings.h"

#include "base/memory.h"

#include <search.h>
#include <strings.h>

typedef struct {
    uint64_t block;
    char *key; /* in a lookup, NULL matches any */
} LoggedWarning;

static int compare_warnings(const void *first, const void *second) {
    const LoggedWarning *a = first;
    const LoggedWarning *b = second;
    return a->block != b->block || !a->key || !b->key ? COMPARE(a->block, b->block)
                                                      : strcasecmp(a->key, b->key);
}

static void destroy_warning(void *warning) {
    free(((LoggedWarning *)warning)->key);
    free(warning);
}

void warning_log_clear(WarningLog *log) {
    tdestroy(log->tree, destroy_warning);
    log->tree = NULL;
}

bool warning_log_add(WarningLog *log, uint64_t block, const char *key) {
    if (tfind(&(LoggedWarning){block, (char *)key}, &log->tree, compare_warnings)) {
        return false;
    }
    LoggedWarning *warning = memory_allocate(sizeof *warning);
    *warning = (LoggedWarning){block, memory_copy_text(key)};
    memory_checked(tsearch(warning, &log->tree, compare_warnings));
    return true;
}

void warning_log_forget(WarningLog *log, uint64_t block) {
    for (void *node; (node = tfind(&(LoggedWarning){block, NULL}, &log->tree, compare_warnings));) {
        LoggedWarning *warning = *(LoggedWarning **)node;
        tdelete(warning, &log->tree, compare_warnings);
        destroy_warning(warning);
    }
}
