i18n.gettext('timeslice', preset: 'glib')
