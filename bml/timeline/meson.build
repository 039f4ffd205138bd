library_sources += files(
  'block.c',
  'earlier_blocks.c',
  'history.c',
  'queue.c',
  'timeline.c',
)
