#include "base/text-forms.h"

#include <string.h>

static GString *declared;

gboolean ts_text_form_is_valid(const char *event, const char *form)
{
    guint n_conversions = 0;
    for (const char *sign = form; (sign = strchr(sign, '%')); sign++, n_conversions++)
        if (!sign[1] || !strchr("swfdxv01*_+", sign[1]))
            return FALSE;
    return n_conversions <= TS_TEXT_FORM_MAX_CONVERSIONS && !strchr(form, '\n') && *event &&
           strspn(event, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") == strlen(event);
}

void ts_text_form_declare(const char *event, const char *form)
{
    if (!declared)
        declared = g_string_new(NULL);
    g_string_append_printf(declared, "%s %s\n", event, form);
}

const char *ts_declared_text_forms(void)
{
    return declared ? declared->str : "";
}
