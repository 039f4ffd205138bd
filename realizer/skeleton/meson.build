library_sources += files(
  'axes.c',
  'bone_names.c',
  'bones.c',
  'fingers.c',
  'limb_pairs.c',
  'limbs.c',
  'missing.c',
  'name_words.c',
  'rest_pose.c',
  'search.c',
  'skeleton.c',
)
