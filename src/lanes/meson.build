subdir('markers')
subdir('scheduling')
subdir('signals')
