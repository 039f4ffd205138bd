support = static_library(
  'support',
  files('support/player.c', 'support/random_show.c', 'support/suite.c'),
  dependencies: [libbml, cglm, check],
  build_by_default: false,
)

suites = [
  'language',
  'context',
  'export',
  'timeline',
  'face',
  'speech',
  'references',
  'head',
  'aiming',
  'life',
  'posture',
  'geometry',
  'location',
  'handshape',
  'gesture',
  'lexicon',
  'named',
  'priority',
  'motion',
  'constellation',
  'shoulders',
  'collision',
  'symmetry',
  'properties',
  'endurance',
  'pig',
  'layers',
  'limits',
  'scheduler',
  'streams',
]
foreach name : suites
  program = executable(
    name,
    name + '.c',
    c_args: '-DFACES_FOLDER="@0@"'.format(meson.project_source_root() / 'faces'),
    link_with: support,
    dependencies: [libbml, cglm, check],
    build_by_default: false,
  )
  test(name, program, timeout: 600)
endforeach

test(
  'decoder',
  executable(
    'decoder',
    'decoder.c',
    link_with: support,
    dependencies: [audio_decoder, libbml, cglm, check],
    build_by_default: false,
  ),
  timeout: 600,
)
test(
  'reading',
  executable(
    'reading',
    files('reading.c', 'support/streamed_text.c'),
    c_args: '-DSHARED_FOLDER="@0@"'.format(meson.project_source_root() / '../shared'),
    link_with: support,
    dependencies: [reading, libbml, cglm, check],
    build_by_default: false,
  ),
  timeout: 600,
)
test(
  'aligner',
  executable(
    'aligner',
    'aligner.c',
    link_with: support,
    dependencies: [aligner, libbml, cglm, check, flite],
    build_by_default: false,
  ),
  timeout: 600,
)
