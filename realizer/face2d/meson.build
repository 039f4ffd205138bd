library_sources += files(
  'deck.c',
  'definition/conditions.c',
  'definition/definition.c',
  'definition/layers.c',
  'definition/looks.c',
  'definition/reading.c',
  'definition/rules.c',
  'effect.c',
  'face_set.c',
  'portrait.c',
  'temper.c',
)
