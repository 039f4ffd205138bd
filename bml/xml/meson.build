library_sources += files('lowering.c')
