library_sources += files(
  'collision_field.c',
  'human.c',
  'joints.c',
  'proportions.c',
  'rig.c',
  'sites.c',
  'volume.c',
)
