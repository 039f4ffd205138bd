/* What the readers, the scheduler and BML 1.0's feedback share about warnings. */
#pragma once

#define BML10_NAMESPACE "http://www.bml-initiative.org/bml/bml-1.0"
#define BML10_EXTENSIONS_NAMESPACE "http://www.bml-initiative.org/bml/coreextensions-1.0"

/* The types of a <warningFeedback>. A Report keeps one as each issue's category. */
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
