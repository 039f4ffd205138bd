project(
  'bmld',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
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
maths = compiler.find_library('m')
meshoptimizer = compiler.find_library('meshoptimizer')
includes = include_directories('.', 'include')

subdir('bml')
subdir('realizer')
libbml = declare_dependency(
  link_with: static_library(
    'bml',
    bml_sources + realizer_sources,
    include_directories: includes,
    dependencies: [cjson, cglm, maths],
  ),
  include_directories: includes,
  dependencies: [cjson, maths, meshoptimizer],
)

subdir('faces')
subdir('server')
subdir('cli')
bmld = executable(
  'bmld',
  server_sources + cli_sources,
  c_args: '-DBMLD_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [libbml, cglm, dependency('libwebsockets'), dependency('libuv'), dependency('threads')],
)

subdir('bench')

check = dependency('check', required: get_option('tests'), include_type: 'system')
if check.found()
  subdir('tests/unit')
  subdir('examples')
endif
if get_option('tests').enabled() or get_option('fuzz')
  subdir('tests/fuzz')
endif
