executable(
  'library',
  files('library.c', 'crowd.c', 'gauge.c', 'loads.c', 'repertoire.c', 'scaling.c', 'talk.c'),
  c_args: '-DEXAMPLES="@0@"'.format(meson.project_source_root() / 'examples'),
  dependencies: libbml,
  build_by_default: false,
)

subdir('network')
