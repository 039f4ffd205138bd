library_sources += files(
  'block.c',
  'deadlines.c',
  'earlier_blocks.c',
  'history.c',
  'queue.c',
  'requests.c',
  'review.c',
  'timeline.c',
  'voices.c',
)
