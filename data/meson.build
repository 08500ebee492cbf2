subdir('scenarios')
subdir('schemas')
