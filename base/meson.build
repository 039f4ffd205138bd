base_sources += files(
  'base64.c',
  'decimal.c',
  'memory.c',
  'report.c',
  'text.c',
  'vocabulary.c',
)
subdir('json')
subdir('math')
subdir('xml')
