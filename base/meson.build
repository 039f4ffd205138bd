base_sources += files('base64.c', 'memory.c', 'report.c', 'vocabulary.c')
subdir('json')
subdir('math')
