library_sources += files('attention.c', 'head.c', 'nods.c')
