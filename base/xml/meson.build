base_sources += files('document.c', 'encoding.c', 'issues.c')
