ctf_support_dep = declare_dependency(sources: files('ctf/traces.c'), dependencies: reader_support_dep)
dat_support_dep = declare_dependency(
  link_with: static_library('dat-support', 'dat/dat-builder.c', 'dat/oracle.c', dependencies: reader_support_dep),
  dependencies: reader_support_dep,
)
perfetto_support_dep = declare_dependency(sources: files('perfetto/wire.c'), dependencies: reader_support_dep)

foreach path, dependency : {
  'test-folders.c': ctf_support_dep,
  'ctf/test-ctf.c': ctf_support_dep,
  'ctf/test-ctf-damage.c': ctf_support_dep,
  'ctf/test-ctf-limits.c': support_dep,
  'dat/test-dat.c': dat_support_dep,
  'dat/test-dat-damage.c': dat_support_dep,
  'dat/test-dat-loan.c': dat_support_dep,
  'packed/test-packed.c': reader_support_dep,
  'perfetto/test-perfetto.c': perfetto_support_dep,
  'perfetto/test-perfetto-threads.c': perfetto_support_dep,
  'text/test-dialects.c': reader_support_dep,
  'text/test-files.c': reader_support_dep,
  'text/test-lines.c': reader_support_dep,
  'text/test-text-tasks.c': support_dep,
}
  name = fs.stem(path)
  test(name.substring(5), executable(name, path, dependencies: dependency),
    env: test_env, protocol: 'tap', suite: 'readers', depends: test_programs, timeout: 300)
endforeach

executable('fuzz-dat', 'dat/fuzz-dat.c', '../support/library-leaks.c', dependencies: reader_fuzz_dep)
executable('fuzz-perfetto', 'perfetto/fuzz-perfetto.c', dependencies: reader_fuzz_dep)
executable('fuzz-text', 'text/fuzz-text.c', dependencies: reader_fuzz_dep)
