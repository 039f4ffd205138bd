/* The kinds of warning in BML 1.0's feedback. They are the categories of a Report. */
#pragma once

typedef enum {
    FAULT_OTHER,
    FAULT_PARSING,
    FAULT_TARGET,
    FAULT_TIMING,
    FAULT_UNSUPPORTED,
    FAULT_FOREIGN_ELEMENT,
    FAULT_FOREIGN_ATTRIBUTE,
    FAULT_COUNT,
} Fault;

#define LACKS_REQUIRED "something that the block requires cannot be played, so none of it is"
