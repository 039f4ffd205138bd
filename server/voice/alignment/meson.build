sphinx_models = dependency('pocketsphinx').get_variable('modeldir')
alignment_libraries = [
  dependency('sphinxbase', include_type: 'system'),
  compiler.find_library('flite_cmulex'),
  compiler.find_library('flite'),
]
aligner = declare_dependency(
  link_with: static_library(
    'aligner',
    files(
      'activity.c',
      'aligner.c',
      'bursts.c',
      'cepstra.c',
      'dictionary.c',
      'estimate.c',
      'graph.c',
      'mapped_file.c',
      'model.c',
      'search.c',
    ),
    c_args: '-DSPHINX_MODEL_FOLDER="@0@"'.format(sphinx_models / 'en-us'),
    dependencies: [libbml, alignment_libraries],
  ),
  dependencies: alignment_libraries,
)
