base_sources += files('field.c', 'lookup.c', 'schema.c', 'syntax.c')
