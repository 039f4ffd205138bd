library_sources += files(
  'behaviour.c',
  'composite.c',
  'lexicon.c',
  'message.c',
  'playback.c',
  'repertoire.c',
  'script.c',
  'targets.c',
  'voice_spec.c',
)
