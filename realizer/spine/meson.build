library_sources += files('gaze.c', 'nods.c', 'spine.c', 'stance.c')
