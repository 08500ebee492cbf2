#include "loader/open-error.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

gboolean ts_fail_to_open(const char *path, const GError *cause, GCancellable *cancellable, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return FALSE;
    g_autofree char *name = ts_text_printable(g_str_equal(path, "-") ? _("Standard input") : path);
    return ts_fail(error, TS_ERROR_INPUT, _("Cannot open “%s”: %s"), name, cause->message);
}
