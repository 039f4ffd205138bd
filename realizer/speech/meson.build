library_sources += files(
  'lipsync/features.c',
  'lipsync/lipsync.c',
  'lipsync/rnn.c',
  'lipsync/viseme_curves.c',
  'lipsync/weights.c',
  'mouth.c',
  'voice_player.c',
)
