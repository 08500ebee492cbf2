# A target defines LLVMFuzzerTestOneInput() and is added, from any test folder, with
#   executable('fuzz-NAME', 'fuzz-NAME.c', dependencies: [fuzz_dep, ...])
# or with reader_fuzz_dep. `run` builds and fuzzes one. In an ordinary build it replays the files it is given.
if get_option('fuzzers')
  fuzz_dep = declare_dependency(link_args: '-fsanitize=fuzzer', include_directories: support_includes)
else
  fuzz_dep = declare_dependency(
    link_with: static_library('fuzz-replay', 'replay.c', dependencies: gio_dep),
    include_directories: support_includes,
  )
endif

reader_fuzz_dep = declare_dependency(
  link_with: static_library('fuzz-reading', 'reading.c', dependencies: store_dep),
  dependencies: [fuzz_dep, readers_dep],
)
