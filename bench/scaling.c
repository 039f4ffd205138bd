#include "bench/scaling.h"
void scaling_measure(const Repertoire *repertoire) {
    (void)repertoire;
}
