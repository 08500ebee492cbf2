executable('benchmark-paint', 'benchmark-paint.c', dependencies: core_dep)
