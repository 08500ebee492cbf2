#include "loader/code-stamp.h"

#include <link.h>
#include <xxhash.h>

static GSList *addresses;

typedef struct {
    gconstpointer address;
    guint64 stamp;
} Search;

static gboolean holds(const struct dl_phdr_info *object, gconstpointer address)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD &&
            (guintptr)address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return TRUE;
    return FALSE;
}

/* The segments that never change hold the code, its constants, and the build ID that stands for the rest. */
static int stamp_object(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    if (!holds(object, search->address))
        return FALSE;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
            search->stamp = XXH3_64bits_withSeed(GSIZE_TO_POINTER(object->dlpi_addr + segment->p_vaddr),
                                                 segment->p_filesz, search->stamp);
    return TRUE;
}

void ts_code_stamp_add(gconstpointer address)
{
    addresses = g_slist_append(addresses, (gpointer)address);
}

guint64 ts_code_stamp(void)
{
    Search search = {.address = &addresses};
    dl_iterate_phdr(stamp_object, &search);
    for (const GSList *link = addresses; link; link = link->next) {
        search.address = link->data;
        dl_iterate_phdr(stamp_object, &search);
    }
    return search.stamp;
}
