#include "base/xml/issues.h"

#include <stdio.h>
#include <string.h>

void xml_report_list(Report *report, TextPosition position, const char *format, va_list arguments) {
    char path[sizeof "line 18446744073709551615, column 18446744073709551615"];
    snprintf(path, sizeof path, XML_PATH_FORMAT, position.line, position.column);
    report_add_list(report, PATH_WHOLE(path), "", format, arguments);
    const BmlIssue *last = &report->issues.items[report->issues.count - 1];
    for (const BmlIssue *old = report->issues.items; old < last && !report_is_full(report); old++) {
        if (strcmp(old->path, last->path) == 0 && strcmp(old->message, last->message) == 0) {
            free((char *)last->path);
            report->issues.count--;
            return;
        }
    }
}

void xml_report(Report *report, TextPosition position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xml_report_list(report, position, format, arguments);
    va_end(arguments);
}

size_t xml_issue_line(const BmlIssue *issue) {
    const size_t length = strcspn(XML_PATH_FORMAT, "%");
    bool is_position = strncmp(issue->path, XML_PATH_FORMAT, length) == 0;
    return is_position ? strtoul(issue->path + length, NULL, 10) : 0;
}
