library_sources += files(
  'block.c',
  'heard.c',
  'listener.c',
  'outside.c',
  'pending.c',
  'timeline.c',
)
