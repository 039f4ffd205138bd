library_sources += files('idle_offsets.c', 'life.c')
