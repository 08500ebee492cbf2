#include "base/files.h"
#include "base/paths.h"
#include "ui/application.h"

int main(int argc, char **argv)
{
    ts_hold_standard_descriptors();
    ts_init_locale();
    /* GTK would set it again, and a decimal comma would then read like our thousands. */
    gtk_disable_setlocale();
    g_autoptr(TsApplication) application = ts_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
