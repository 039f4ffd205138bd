library_sources += files('reference.c', 'timing.c', 'values.c', 'vocabulary.c')
