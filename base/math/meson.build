base_sources += files('geometry.c')
