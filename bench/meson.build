executable(
  'library',
  files('library.c', 'crowd.c', 'loads.c', 'measure.c', 'scaling.c', 'talk.c', 'workload.c'),
  c_args: '-DEXAMPLES="@0@"'.format(meson.project_source_root() / 'examples'),
  dependencies: libbml,
  build_by_default: false,
)

subdir('network')
