library_sources += files(
  'entry.c',
  'forms.c',
  'notation.c',
  'read_behaviour.c',
  'read_chunk.c',
  'read_message.c',
  'read_sign.c',
  'read_speech.c',
  'schemas.c',
  'write_shift.c',
)
