project(
  'bmld',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'b_ndebug=if-release'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DBMLD_VERSION="@0@"'.format(meson.project_version()),
  '-DCGLM_ALL_UNALIGNED', # quaternions sit in ordinary structs and arrays
  '-ffp-contract=off', # the same frames with or without fused multiply-add
  '-fno-math-errno', # so that a square root is one instruction
  '-Wconversion',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wvla',
  language: 'c',
)

cjson = dependency('libcjson', include_type: 'system')
cglm = dependency('cglm', include_type: 'system').partial_dependency(compile_args: true)
expat = dependency('expat', include_type: 'system')
utf8proc = dependency('libutf8proc', include_type: 'system')
maths = compiler.find_library('m')
meshoptimizer = compiler.find_library('meshoptimizer')
flite = [compiler.find_library('flite_cmu_us_slt'), compiler.find_library('flite')]
includes = include_directories('.', 'include')

base_sources = []
library_sources = []
server_sources = []
cli_sources = []
subdir('gestures')
subdir('conversation')
subdir('base')
subdir('bml')
subdir('realizer')
library_dependencies = [cjson, expat, utf8proc, maths, meshoptimizer]
# Every name in this archive is global, for base/ and for the tests. deploy/ hides all but bml_*.
libbml_internal = static_library(
  'bml-internal',
  base_sources + library_sources,
  c_args: ['-fno-semantic-interposition', '-fno-plt'], # calls need no indirect stubs
  include_directories: includes,
  dependencies: [library_dependencies, cglm],
)
libbml = declare_dependency(
  link_with: libbml_internal,
  include_directories: includes,
  dependencies: library_dependencies,
)
libbml_archive = custom_target(
  input: libbml_internal,
  output: 'libbml.a',
  command: [files('deploy/make-archive'), '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
)

# The program finds its pages from its own place, so an installation can be moved.
program_folder = get_option('prefix') / get_option('bindir')
data_folder = get_option('prefix') / get_option('datadir') / 'bmld'
installed_pages = run_command(
  ['realpath', '-ms', '--relative-to', program_folder, data_folder / 'web'],
  check: true,
).stdout().strip()
engines_folder = get_option('prefix') / get_option('libexecdir') / 'bmld'
installed_engines = run_command(
  ['realpath', '-ms', '--relative-to', program_folder, engines_folder],
  check: true,
).stdout().strip()

subdir('faces')
subdir('engines')
subdir('server')
subdir('cli')
bmld = executable(
  'bmld',
  server_sources + cli_sources,
  c_args: [
    '-DBMLD_INSTALLED_PAGES="@0@"'.format(installed_pages),
    '-DBMLD_INSTALLED_ENGINES="@0@"'.format(installed_engines),
  ],
  link_depends: engines,
  install: true,
  dependencies: [libbml, cglm, flite, aligner, audio_decoder, reading, dependency('libwebsockets'), dependency('libuv'), dependency('liblo'), dependency('threads')],
)
subdir('deploy')

subdir('bench')

check = dependency('check', required: get_option('tests'), include_type: 'system')
if check.found()
  subdir('tests/unit')
  subdir('examples')
  # Beside bmld, so that it finds the same engines.
  executable(
    'voices-driver',
    'tests/unit/voices_driver.c',
    objects: bmld.extract_objects(voices_sources),
    link_depends: engines,
    dependencies: [libbml, flite],
  )
endif
subdir('training/lipsync')
if get_option('tests').enabled() or get_option('fuzz')
  subdir('tests/fuzz')
endif
