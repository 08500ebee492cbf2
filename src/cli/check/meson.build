cli_sources += files('check.c', 'findings.c', 'listings.c', 'seeks.c', 'streams.c')
