library_sources += files(
  'entry.c',
  'forms.c',
  'notation.c',
  'read_behaviour.c',
  'read_chunk.c',
  'read_message.c',
  'read_rules.c',
  'read_sign.c',
  'read_speech.c',
  'schemas.c',
  'tool.c',
  'write_behaviour.c',
)
