library_sources += files(
  'block.c',
  'earlier.c',
  'history.c',
  'queue.c',
  'timeline.c',
)
