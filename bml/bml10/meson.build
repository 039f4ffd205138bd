library_sources += files('behaviours.c', 'bml10.c', 'element.c', 'faces.c')
