base_sources += files('document.c')
