shared_library('bridge', 'bridge.c', dependencies: [libbml, cglm], build_by_default: false)
