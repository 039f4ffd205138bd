base_sources += files(
  'field.c',
  'lookup.c',
  'numbers.c',
  'schema.c',
  'syntax.c',
)
