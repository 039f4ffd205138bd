library_sources += files('reference.c', 'timing.c', 'vocabulary.c')
