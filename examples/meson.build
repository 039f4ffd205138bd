test('embed', executable('embed', 'embed.c', dependencies: libbml, build_by_default: false))
