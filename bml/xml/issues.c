#include "bml/xml/issues.h"

#include <string.h>

static bool repeats_another(const Report *report, const BmlIssue *last) {
    for (const BmlIssue *issue = report->issues.items; issue < last; issue++) {
        if (strcmp(issue->path, last->path) == 0 && strcmp(issue->message, last->message) == 0) {
            return true;
        }
    }
    return false;
}

void xml_report_list(Report *report, TextPosition position, const char *format, va_list arguments) {
    report_add_list(report, NULL, "", format, arguments);
    if (report_is_full(report)) {
        return;
    }
    /* As in any issue, one allocation holds the path, a NUL and the message. */
    BmlIssue *issue = &report->issues.items[report->issues.count - 1];
    char *text =
        memory_format(XML_PATH_FORMAT "%c%s", position.line, position.column, '\0', issue->message);
    free((char *)issue->path);
    *issue = (BmlIssue){text, text + strlen(text) + 1};
    if (repeats_another(report, issue)) {
        free(text);
        report->issues.count--;
    }
}

void xml_report(Report *report, TextPosition position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xml_report_list(report, position, format, arguments);
    va_end(arguments);
}
