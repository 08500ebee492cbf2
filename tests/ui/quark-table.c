/* GTK outgrows GLib's first table of quarks, which GLib then abandons on purpose. Its stack is that of any
 * g_malloc(), so no suppression can name it; keeping its address hides it from the leak check instead. */
#include <stddef.h>

#define FIRST_TABLE_SIZE (2048 * sizeof(char *))

/* ASan calls this for each block. GLib makes the table as it is loaded. */
void __sanitizer_malloc_hook(const volatile void *block, size_t size);

void __sanitizer_malloc_hook(const volatile void *block, size_t size)
{
    static const volatile void *table;
    if (size == FIRST_TABLE_SIZE && !table)
        table = block;
}
