library_sources += files(
  'attributes.c',
  'bml10.c',
  'constraints.c',
  'faces.c',
  'postures.c',
  'speech.c',
)
