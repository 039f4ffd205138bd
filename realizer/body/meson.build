library_sources += files('body.c')
