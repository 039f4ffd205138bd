library_sources += files(
  'dictionary.c',
  'element.c',
  'gestures.c',
  'handshape.c',
  'manual.c',
  'nonmanual.c',
  'postures.c',
  'repetition.c',
  'sigml.c',
  'steps.c',
)
