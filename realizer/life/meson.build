library_sources += files('life.c')
