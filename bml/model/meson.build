library_sources += files(
  'behaviour.c',
  'lexicon.c',
  'message.c',
  'playback.c',
  'routine.c',
  'script.c',
  'targets.c',
  'voice_spec.c',
)
