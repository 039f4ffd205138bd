base_sources += files(
  'brackets.c',
  'field.c',
  'lookup.c',
  'numbers.c',
  'schema.c',
  'syntax.c',
)
