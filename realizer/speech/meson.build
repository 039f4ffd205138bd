library_sources += files(
  'features.c',
  'lipsync.c',
  'mouth.c',
  'rnn.c',
  'viseme_curves.c',
  'weights.c',
)
