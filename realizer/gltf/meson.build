library_sources += files('accessor.c', 'document.c', 'scene.c')
