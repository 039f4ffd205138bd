library_sources += files('feedback.c')
