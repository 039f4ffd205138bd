library_sources += files('emotions.c', 'expression.c', 'eyes.c', 'face_map.c')
