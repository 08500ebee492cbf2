dat_support_dep = declare_dependency(
  link_with: static_library('dat-support', 'builder.c', 'oracle.c', dependencies: reader_support_dep),
  sources: 'library-leaks.c',
  dependencies: reader_support_dep,
)

foreach name, deps : {'dat': [], 'dat-damage': [], 'printer': core_dep}
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [dat_support_dep, deps]),
    env: test_env, protocol: 'tap', suite: 'dat', depends: test_programs, timeout: 300)
endforeach

executable('fuzz-dat', 'fuzz-dat.c', 'library-leaks.c', dependencies: reader_fuzz_dep)
