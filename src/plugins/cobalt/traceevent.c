/* A libtraceevent plugin, with which trace-cmd and KernelShark print the events that carry sched_param_ex. */
#include "params.h"

#include <event-parse.h>

#define SYSTEM "cobalt_posix"
#define EXPORTED __attribute__((visibility("default")))

enum {
    PRINTED = 0,
    NOT_PRINTED = 1,
    LOCATOR_SHIFT = 16,
};

static const char *const events[] = {"cobalt_pthread_create", "cobalt_pthread_setschedparam",
                                     "cobalt_pthread_getschedparam", "cobalt_sched_setscheduler", NULL};

static bool read_number(struct tep_event *event, const struct tep_record *record, const char *name,
                        unsigned long long *value)
{
    struct tep_format_field *field = tep_find_field(event, name);
    return field && field->offset >= 0 && field->size <= record->size - field->offset &&
           tep_read_number_field(field, record->data, value) == 0;
}

static int print(struct trace_seq *out, struct tep_record *record, struct tep_event *event, void *context)
{
    unsigned long long subject;
    unsigned long long policy;
    unsigned long long locator;
    if (!read_number(event, record, "policy", &policy) || !read_number(event, record, "param_ex", &locator))
        return NOT_PRINTED;
    const size_t offset = (uint16_t)locator;
    const size_t length = (uint16_t)(locator >> LOCATOR_SHIFT);
    const size_t room = offset < (size_t)record->size ? record->size - offset : 0;
    /* What is left of a wide payload must not pass for a narrow one. */
    OobParams params = oob_params_decode((int32_t)policy, (const char *)record->data + (room ? offset : 0),
                                         length <= room ? length : 0, tep_is_file_bigendian(event->tep));
    params.size = length <= room ? length : room;
    char text[OOB_PARAMS_TEXT_SIZE];
    oob_params_print(&params, text);
    if (read_number(event, record, "pth", &subject))
        trace_seq_printf(out, "pth=0x%llx ", subject);
    else if (read_number(event, record, "pid", &subject))
        trace_seq_printf(out, "pid=%d ", (int)subject);
    trace_seq_puts(out, text);
    return PRINTED;
}

EXPORTED int TEP_PLUGIN_LOADER(struct tep_handle *tep);
EXPORTED int TEP_PLUGIN_UNLOADER(struct tep_handle *tep);

int TEP_PLUGIN_LOADER(struct tep_handle *tep)
{
    for (const char *const *name = events; *name; name++)
        tep_register_event_handler(tep, -1, SYSTEM, *name, print, NULL);
    return 0;
}

int TEP_PLUGIN_UNLOADER(struct tep_handle *tep)
{
    for (const char *const *name = events; *name; name++)
        tep_unregister_event_handler(tep, -1, SYSTEM, *name, print, NULL);
    return 0;
}
