core_sources += files(
  'cache-key.c', 'cache.c', 'code-stamp.c', 'decoding.c', 'keeper.c', 'loader.c', 'open-error.c', 'seal.c',
  'trace-loan.c', 'workspace.c',
)
xxhash_dep = dependency('libxxhash')
core_deps += xxhash_dep
if cc.has_function('XXH3_64bits_dispatch', prefix: '#include <xxh_x86dispatch.h>', dependencies: xxhash_dep)
  core_deps += declare_dependency(compile_args: '-DHAVE_XXH_DISPATCH')
endif
