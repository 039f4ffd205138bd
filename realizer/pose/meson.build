library_sources += files('pose.c')
