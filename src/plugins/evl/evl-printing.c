/* Between events and their text: the forms that the kernel prints, and what says more than the print formats
 * can. */
#include "evl.h"

#define SLEEP_FORM "pid=%d timeout=%v timeout_mode=%d clock=%w{clock_name} "
#define SHOT_FORM " at %v{secs}.%d{usecs} (delay: %v{delay_us} us"

/* Where an event has several, the later ones are of other releases or of “trace-cmd report -R”. */
const TsPluginTextForm text_forms[] = {
    {SWITCH_EVENT, "{ %s{prev_name}[%d{prev_pid}] prio=%d{prev_prio}, state=%x{prev_state} } => "
                   "{ %s{next_name}[%d{next_pid}] prio=%d{next_prio} }"},
    {"evl_pick_thread", "{ next=%s{next_name}[%d{next_pid}] }"},
    {"evl_switch_tail", "{ current=%s{curr_name}[%d{curr_pid}] }"},
    {"evl_sleep_on", SLEEP_FORM "wchan=%s{wchan_name}(%x{wchan})"},
    {"evl_sleep_on", SLEEP_FORM "wchan=%s{wchan_name}((____ptrval____))"},
    {"evl_sleep_on", SLEEP_FORM "wchan=%x"},
    {"evl_sleep_on", SLEEP_FORM "wchan=%_%s{wchan_name}"},
    {SHOT_EVENT, "%s{name}" SHOT_FORM ", %v{cycles} cycles)"},
    {SHOT_EVENT, "tick" SHOT_FORM ")"},
    {"evl_thread_update_mode", "thread=%s set%1{set} %x{mode}(%s)"},
    {"evl_thread_update_mode", "thread=%s clear%0{set} %x{mode}(%s)"},
    {PEAK_EVENT, "** latency peak: %v{latmax_us} us **"},
    {"evl_trigger", "issuer=%s"},
    {"evl_trigger", "%s{issuer}"},
    {"evl_trace", "msg=%s"},
    {"evl_trace", "%s{msg}"},
    {0},
};

static const char *const states[] = {
    "SUSP", "PEND", "DELAY", "WAIT", "READY", "DORMANT", "ZOMBIE", "INBAND", "HALT",  "BOOST", "PTSYNC", "RRB",
    "ROOT", "WEAK", "USER",  "WOSS", "WOLI",  "WOSX",    "PTRACE", "OBSERV", "HMSIG", "HMOBS", "WOSO",   NULL};
static const char *const infos[] = {"TIMEO",   "RMID",    "BREAK",  "KICKED", "WCHAN",  "0x20",
                                    "CANCELD", "PIALERT", "SCHEDP", "BCAST",  "SIGNAL", "SXALERT",
                                    "PTSIG",   "PTSTOP",  "PTJOIN", "NOMEM",  NULL};

static gboolean is_integer(const TsPluginEvent *event, guint field)
{
    return event->fields[field].kind == TS_PLUGIN_INTEGER;
}

static G_GNUC_PRINTF(3, 4) void append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

/* Whatever its kind. An integer is taken for an address. */
static void append_field(char *text, size_t size, const char *label, const TsPluginField *field)
{
    if (field->kind == TS_PLUGIN_INTEGER)
        append(text, size, "%s0x%" G_GINT64_MODIFIER "x", label, field->integer);
    else if (field->kind == TS_PLUGIN_TEXT)
        append(text, size, "%s%.*s", label, (int)MIN(field->length, size), field->bytes);
}

static void append_number(char *text, size_t size, const char *label, const TsPluginField *field)
{
    if (field->kind == TS_PLUGIN_INTEGER)
        append(text, size, "%s%" G_GINT64_FORMAT, label, field->integer);
}

/* From three fields: the name, the pid and the priority. */
static void append_thread(char *text, size_t size, const TsPluginField *fields)
{
    append_field(text, size, "{ ", &fields[0]);
    append_number(text, size, "[", &fields[1]);
    append_number(text, size, "] prio=", &fields[2]);
}

static bool print_switch(const TsPluginEvent *event, char *text, size_t size)
{
    if (!is_integer(event, 0))
        return false;
    append_thread(text, size, &event->fields[1]);
    append_bits(text, size, ", state", event->fields[0].integer, states);
    append(text, size, " } => ");
    append_thread(text, size, &event->fields[4]);
    append(text, size, " }");
    return true;
}

static bool print_state(const TsPluginEvent *event, char *text, size_t size)
{
    if (!is_integer(event, 0) || !is_integer(event, 1))
        return false;
    append_number(text, size, "pid=", &event->fields[2]);
    append_bits(text, size, *text ? " state" : "state", event->fields[0].integer, states);
    append_bits(text, size, " info", event->fields[1].integer, infos);
    return true;
}

static bool print_mask(const TsPluginEvent *event, char *text, size_t size)
{
    if (!is_integer(event, 2))
        return false;
    append_field(text, size, "name=", &event->fields[0]);
    append_number(text, size, " pid=", &event->fields[1]);
    append_bits(text, size, " mask", event->fields[2].integer, states);
    if (is_integer(event, 3))
        append_bits(text, size, " info", event->fields[3].integer, infos);
    return true;
}

/* The print formats of the events below call functions that only the kernel has. */

static bool print_timer(const TsPluginEvent *event, char *text, size_t size)
{
    if (!(event->flags & TS_PLUGIN_EVENT_RAW))
        return false;
    append_field(text, size, "timer=", &event->fields[0]);
    append_number(text, size, " value=", &event->fields[1]);
    append_number(text, size, " interval=", &event->fields[2]);
    return true;
}

static bool print_shot(const TsPluginEvent *event, char *text, size_t size)
{
    if (!is_integer(event, 1))
        return false;
    append_field(text, size, "", &event->fields[0]);
    append(text, size, "%s at %" G_GINT64_FORMAT ".%06d (delay: %" G_GINT64_FORMAT " us", *text ? "" : "tick",
           event->fields[1].integer, (int)integer_of(event, 3, integer_of(event, 2, 0) / NS_PER_US),
           integer_of(event, 5, integer_of(event, 4, 0) / NS_PER_US));
    append_number(text, size, ", ", &event->fields[6]);
    append(text, size, "%s)", is_integer(event, 6) ? " cycles" : "");
    return true;
}

static bool print_sleep(const TsPluginEvent *event, char *text, size_t size)
{
    if (!is_integer(event, 0))
        return false;
    const gboolean has_both = event->fields[4].kind == TS_PLUGIN_TEXT && is_integer(event, 5);
    append_number(text, size, "pid=", &event->fields[0]);
    append_number(text, size, " timeout=", &event->fields[1]);
    append_number(text, size, " timeout_mode=", &event->fields[2]);
    append_field(text, size, " clock=", &event->fields[3]);
    append_field(text, size, " wchan=", &event->fields[4]);
    append_field(text, size, has_both ? "(" : " wchan=", &event->fields[5]);
    append(text, size, "%s", has_both ? ")" : "");
    return true;
}

static bool print_attrs(const TsPluginEvent *event, char *text, size_t size)
{
    if (!(event->flags & TS_PLUGIN_EVENT_RAW) && event->fields[1].kind != TS_PLUGIN_BYTES)
        return false;
    const OobParams params = attrs_of(event);
    const gboolean is_named = event->fields[FIELD_ATTRS_NAME].kind == TS_PLUGIN_TEXT;
    char printed[OOB_PARAMS_TEXT_SIZE];
    oob_params_print(&params, printed);
    append_field(text, size, "thread=", &event->fields[is_named ? FIELD_ATTRS_NAME : FIELD_ATTRS_THREAD]);
    append(text, size, " %s", printed);
    return true;
}

const TsPluginPrinter printers[] = {
    {SWITCH_EVENT,
     print_switch,
     {"prev_state", "prev_name", "prev_pid", "prev_prio", "next_name", "next_pid", "next_prio"}},
    {"evl_switched_inband|evl_switch_oob|evl_switched_oob|evl_thread_unmap|evl_kthread_entry|"
     "evl_thread_wait_period|evl_thread_missed_period|evl_watchdog_signal|evl_thread_cancel|evl_thread_join|"
     "evl_unblock_thread",
     print_state,
     {"state", "info", "pid"}},
    {WAKE_EVENT "|evl_release_thread|evl_hold_thread", print_mask, {"name", "pid", "mask", "info"}},
    {"evl_timer_start|evl_timer_stop|" EXPIRY_EVENT, print_timer, {"name|timer", "value", "interval"}},
    {SHOT_EVENT, print_shot, {SHOT_FIELDS, "cycles"}},
    {"evl_sleep_on", print_sleep, {"pid", "timeout", "timeout_mode", "clock_name", "wchan_name", "wchan"}},
    {ATTRS_EVENTS, print_attrs, {ATTRS_FIELDS}},
    {0},
};
