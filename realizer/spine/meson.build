library_sources += files('spine.c')
