library_sources += files('gaze.c', 'head.c', 'nods.c')
