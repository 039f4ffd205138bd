library_sources += files(
  'forms.c',
  'notation.c',
  'read_behaviour.c',
  'read_chunk.c',
  'read_message.c',
  'read_sign.c',
  'read_speech.c',
  'read_timing.c',
  'schemas.c',
  'write_shift.c',
)
