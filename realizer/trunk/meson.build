library_sources += files('legs.c', 'stance.c', 'trunk.c')
