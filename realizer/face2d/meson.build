library_sources += files(
  'definition.c',
  'face_set.c',
  'player.c',
  'read/face.c',
  'read/reader.c',
  'read/rule.c',
  'shuffle_bag.c',
  'state_inputs.c',
)
