library_sources += files(
  'alignment.c',
  'marks.c',
  'pcm.c',
  'phonemes.c',
  'prosody.c',
  'voice.c',
  'words.c',
)
