/* polkit looks up the texts of our action in the translations, but xgettext cannot read its file. */
N_("Record the scheduler")
N_("Authentication is required to record what every program on this machine does")
