library_sources += files(
  'collision_field.c',
  'features.c',
  'human.c',
  'joints.c',
  'limb.c',
  'proportions.c',
  'rig.c',
  'sites.c',
  'volume.c',
)
