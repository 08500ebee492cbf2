/* The printed forms of events that plugins declare. The reader is another process, which loads no plugins, so
 * the forms reach it as text in its environment. readers/text/pattern.h says how a form is written. */
#pragma once

#include <glib.h>

#define TS_TEXT_FORMS_VARIABLE "TIMESLICE_TEXT_FORMS"
#define TS_MAX_TEXT_FORMS 5 /* of one event */
#define TS_TEXT_FORM_MAX_CONVERSIONS 11

gboolean ts_text_form_is_valid(const char *event, const char *form);

/* At start-up, for a valid form. */
void ts_text_form_declare(const char *event, const char *form);

/* A line "EVENT FORM" for each. */
const char *ts_declared_text_forms(void);
