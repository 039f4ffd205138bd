library_sources += files(
  'block.c',
  'earlier.c',
  'history.c',
  'listener.c',
  'pending.c',
  'queue.c',
  'timeline.c',
)
