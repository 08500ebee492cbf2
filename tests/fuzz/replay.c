/* Stands in for libFuzzer: runs a target once on each file. */
#include "target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *contents = NULL;
        gsize size;
        if (!g_file_get_contents(argv[i], &contents, &size, &error)) {
            g_printerr("%s\n", error->message);
            return EXIT_FAILURE;
        }
        LLVMFuzzerTestOneInput((const guint8 *)contents, size);
    }
    return EXIT_SUCCESS;
}
