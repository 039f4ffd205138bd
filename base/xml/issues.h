/* Warnings and errors about XML. Their path is "line L, column C", in place of a JSON Pointer. */
#pragma once

#include "base/report.h"
#include "base/text.h"

#define XML_SPACES " \t\r\n"
#define XML_PATH_FORMAT "line %zu, column %zu"

/* Adds an issue, unless the report already has an equal one: an element may be read many times. */
void xml_report(Report *report, TextPosition position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void xml_report_list(Report *report, TextPosition position, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* The line in an issue's path, or 0 if the path is a JSON Pointer. */
size_t xml_issue_line(const BmlIssue *issue);
