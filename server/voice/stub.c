#include "server/voice/aligner.h"
Aligner *aligner_create(void) {
    return NULL;
}
void aligner_destroy(Aligner *a) {
    (void)a;
}
Aligned aligner_align(Aligner *a, Sound s, TimingList *w, const char *l, AlignMode m) {
    (void)a;
    (void)s;
    (void)l;
    (void)m;
    return (Aligned){.word_count = w->count};
}
