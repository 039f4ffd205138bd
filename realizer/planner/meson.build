library_sources += files(
  'accents.c',
  'choice.c',
  'hands.c',
  'head_and_face.c',
  'hearing.c',
  'low_priority.c',
  'meaning.c',
  'planner.c',
  'strokes.c',
  'writer.c',
)
