library_sources += files('body.c', 'layers.c', 'warnings.c')
