library_sources += files('expression.c', 'eyes.c', 'face_map.c', 'recipes.c')
