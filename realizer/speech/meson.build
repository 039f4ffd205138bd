library_sources += files(
  'lipsync/bands.c',
  'lipsync/cues.c',
  'lipsync/lipsync.c',
  'lipsync/rnn.c',
  'lipsync/weights.c',
  'mouth.c',
  'visemes.c',
  'voice_player.c',
)
