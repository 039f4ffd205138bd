library_sources += files(
  'bvh.c',
  'csv.c',
  'euler.c',
  'glb.c',
  'gltf_builder.c',
  'take.c',
  'vrma.c',
  'wav.c',
)
