library_sources += files('body.c', 'layers.c', 'life.c', 'secondary.c')
