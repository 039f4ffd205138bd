library_sources += files(
  'alphabets.c',
  'chunk.c',
  'lips.c',
  'marks.c',
  'pcm.c',
  'phonemes.c',
  'prose.c',
  'voice.c',
  'writing.c',
)
