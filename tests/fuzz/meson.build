# With -Dfuzz=true these are libFuzzer's targets. Otherwise each replays one input.
fuzz_support = static_library(
  'fuzz-support',
  files('support/checks.c', 'support/ledger.c', 'support/show.c'),
  objects: bmld.extract_objects(server_sources),
  dependencies: libbml,
)
mutator = static_library('mutator', files('support/mutator.c', 'support/trees.c'), dependencies: libbml)
replay = static_library('replay', files('support/replay.c'), dependencies: libbml)

fuzz = get_option('fuzz')
foreach name : ['messages', 'avatars', 'faces', 'rules', 'chunks', 'xml', 'audio']
  executable(
    name,
    name + '.c',
    link_with: [fuzz_support] + (fuzz ? [] : [replay]),
    link_whole: fuzz and name not in ['chunks', 'xml', 'audio'] ? [mutator] : [],
    link_args: fuzz ? ['-fsanitize=fuzzer'] : [],
    dependencies: libbml,
  )
endforeach
executable('shows', 'seeds/shows.c', '../unit/support/random_show.c', dependencies: libbml)
executable(
  'decoder',
  'decoder.c',
  link_with: fuzz ? [] : [replay],
  link_args: fuzz ? ['-fsanitize=fuzzer'] : [],
  dependencies: [audio_decoder, libbml],
)
executable('sounds', 'seeds/sounds.c', dependencies: [libbml, sndfile])
executable(
  'reading',
  files('reading.c', '../unit/support/streamed_text.c'),
  link_with: fuzz ? [] : [replay],
  link_args: fuzz ? ['-fsanitize=fuzzer'] : [],
  dependencies: [reading, libbml],
)
