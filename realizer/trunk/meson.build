library_sources += files('footing.c', 'legs.c', 'trunk.c')
