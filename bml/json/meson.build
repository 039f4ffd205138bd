library_sources += files(
  'formats.c',
  'forms.c',
  'notation.c',
  'plain.c',
  'read_behaviour.c',
  'read_chunk.c',
  'read_message.c',
  'read_sign.c',
  'read_speech.c',
  'read_timing.c',
  'schemas.c',
  'tool.c',
)
