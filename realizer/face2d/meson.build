library_sources += files(
  'face.c',
  'face_set.c',
  'read_rule.c',
  'reader.c',
  'shuffle_bag.c',
)
