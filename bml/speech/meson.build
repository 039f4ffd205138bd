library_sources += files(
  'alignment.c',
  'chunk.c',
  'marks.c',
  'pcm.c',
  'phonemes.c',
  'say_text.c',
  'voice.c',
  'words.c',
)
