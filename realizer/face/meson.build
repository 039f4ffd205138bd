library_sources += files(
  'blink.c',
  'emotions.c',
  'expression.c',
  'eyes.c',
  'face_map.c',
  'lexemes.c',
  'shapes.c',
)
