subdir('core')
subdir('markers')
subdir('scheduling')
subdir('signals')
