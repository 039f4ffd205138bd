library_sources += files(
  'avatar.c',
  'face_mapper.c',
  'face_names.c',
  'import.c',
  'measure_expressions.c',
  'measure_face.c',
  'measure_hands.c',
  'measure_volumes.c',
  'mesh.c',
  'mesh_morphs.c',
  'overrides.c',
  'vrm.c',
)
