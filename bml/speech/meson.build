library_sources += files(
  'alignment.c',
  'chunk.c',
  'marks.c',
  'pcm.c',
  'phonemes.c',
  'prose.c',
  'voice.c',
  'writing.c',
)
