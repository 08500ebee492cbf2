#include "analyses/waits/stacks.h"

#include "base/bulk-array.h"
#include "base/ordering.h"
#include "model/tracks/slices.h"

#include <glib/gi18n-lib.h>

#define MAX_TRACER_FRAMES 8
/* Values from here up are perf's context marks and ftrace's end mark. */
#define FIRST_MARK ((guint64)(-4095))

typedef struct {
    TsText bytes;
    guint32 event; /* the first to hold it */
    const TsField *field;
} Stack;

typedef struct {
    guint32 event;
    guint32 stack;
} Use;

typedef struct {
    const TsField *frames;
    gboolean is_of_previous_event;
    const TsField *outgoing_tid;
} ClassRole;

struct TsStacks {
    const TsStore *store;
    ClassRole *roles;
    GPtrArray *stacks;
    TsBulkArray *uses; /* by event */
};

static ClassRole role_of(const TsClass *klass)
{
    const gboolean is_stack = g_str_equal(ts_class_short_name(klass), "kernel_stack");
    const TsField *frames = ts_class_find_field(klass, is_stack ? "caller" : "callstack_kernel|perf_callchain");
    if (frames && frames->type != TS_FIELD_ARRAY && frames->type != TS_FIELD_TEXT)
        frames = NULL;
    return (ClassRole){frames, is_stack, ts_class_find_field(klass, "prev_pid|prev_tid")};
}

static gboolean is_stack_class(const TsClass *klass)
{
    return klass->count > 0 && role_of(klass).frames;
}

static gboolean has_stacks(const TsNeed *need, TsTrace *trace)
{
    const TsStore *store = ts_trace_store(trace);
    for (guint i = 0; i < store->n_classes; i++) {
        if (is_stack_class(&store->classes[i]))
            return TRUE;
    }
    return FALSE;
}

static guint hash_stack(gconstpointer data)
{
    const TsText bytes = ((const Stack *)data)->bytes;
    guint hash = 5381;
    for (gsize i = 0; i < bytes.length; i++)
        hash = hash * 33 + (guchar)bytes.bytes[i];
    return hash;
}

static gboolean stacks_equal(gconstpointer first, gconstpointer second)
{
    const TsText a = ((const Stack *)first)->bytes;
    const TsText b = ((const Stack *)second)->bytes;
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static void add_use(TsStacks *stacks, GHashTable *numbers, guint32 holder, guint32 user)
{
    const TsEvent event = ts_store_event(stacks->store, holder);
    const TsField *field = stacks->roles[event.klass->id].frames;
    const Stack stack = {field->type == TS_FIELD_TEXT ? ts_event_text(&event, field)
                                                      : ts_event_bytes(&event, field),
                         holder, field};
    if (stack.bytes.length == 0)
        return;
    gpointer number;
    if (!g_hash_table_lookup_extended(numbers, &stack, NULL, &number)) {
        Stack *copy = g_memdup2(&stack, sizeof stack);
        number = GUINT_TO_POINTER(stacks->stacks->len);
        g_ptr_array_add(stacks->stacks, copy);
        g_hash_table_insert(numbers, copy, number);
    }
    ts_bulk_array_append_many(stacks->uses, &(Use){user, GPOINTER_TO_UINT(number)}, 1);
}

TS_DEFINE_ORDER(compare_uses, Use, TS_COMPARE(a->event, b->event))

/* A stack event belongs to the one before it, of whatever class, so this passes over all events itself. */
static void decode(TsTrace *trace, TsStacks *stacks, GCancellable *cancellable)
{
    const TsStore *store = stacks->store;
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new(hash_stack, stacks_equal);
    g_autofree guint32 *previous = g_new(guint32, store->n_cpus);
    for (guint cpu = 0; cpu < store->n_cpus; cpu++)
        previous[cpu] = TS_NO_EVENT;

    for (guint i = 0; i < store->n_events; i++) {
        if (ts_is_cancelled_at(i, cancellable))
            return;
        const TsSlot *slot = ts_store_slot(store, i);
        const ClassRole *role = &stacks->roles[slot->class_id];
        if (slot->cpu >= store->n_cpus)
            continue;
        const guint32 user = role->is_of_previous_event ? previous[slot->cpu] : i;
        previous[slot->cpu] = role->is_of_previous_event ? TS_NO_EVENT : i;
        if (role->frames && user != TS_NO_EVENT &&
            (user == i || ts_coverage_first_gap(coverage, slot->cpu, ts_store_slot(store, user)->time,
                                                slot->time) == TS_NO_TIME))
            add_use(stacks, numbers, i, user);
    }
    ts_bulk_array_sort(stacks->uses, compare_uses);
}

static void free_stacks(gpointer data)
{
    TsStacks *stacks = data;
    g_ptr_array_unref(stacks->stacks);
    ts_bulk_array_free(stacks->uses);
    g_free(stacks->roles);
    g_free(stacks);
}

static gpointer build_stacks(TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    TsStacks *stacks = TS_NEW(TsStacks, store, g_new(ClassRole, store->n_classes),
                              g_ptr_array_new_with_free_func(g_free), TS_BULK_ARRAY_OF(Use));
    for (guint i = 0; i < store->n_classes; i++)
        stacks->roles[i] = role_of(&store->classes[i]);
    if (ts_need_is_met(trace, &ts_need_stacks))
        decode(trace, stacks, cancellable);
    return stacks;
}

const TsStacks *ts_stacks(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_stacks, free_stacks};
    return ts_trace_layer(trace, &type, cancellable);
}

guint ts_stacks_count(const TsStacks *stacks)
{
    return stacks->stacks->len;
}

guint32 ts_stacks_of_event(const TsStacks *stacks, guint32 event)
{
    const Use *uses = (const Use *)stacks->uses->data;
    const guint found = TS_BISECT(i, 0, stacks->uses->len, uses[i].event < event);
    return found < stacks->uses->len && uses[found].event == event ? uses[found].stack : TS_NO_STACK;
}

guint32 ts_stacks_of_switch_out(const TsStacks *stacks, gint32 tid, gint64 time)
{
    const TsStore *store = stacks->store;
    if (stacks->uses->len == 0)
        return TS_NO_STACK;
    for (guint i = ts_store_find_time(store, time); i < store->n_events; i++) {
        const TsEvent event = ts_store_event(store, i);
        if (event.time != time)
            break;
        if (ts_event_int(&event, stacks->roles[event.klass->id].outgoing_tid, TS_NO_PID) == tid)
            return ts_stacks_of_event(stacks, i);
    }
    return TS_NO_STACK;
}

static char *name_address(guint64 address, const TsSymbols *symbols)
{
    const char *name = ts_symbols_find(symbols, address);
    return name ? g_strdup(name) : g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
}

static void list_addresses(const TsEvent *event, const TsField *field, const TsSymbols *symbols,
                           GPtrArray *frames)
{
    const guint length = ts_event_array_length(event, field);
    const guint64 mask = field->element_size == sizeof(guint32) ? G_MAXUINT32 : G_MAXUINT64;
    for (guint i = 0; i < length; i++) {
        const guint64 address = (guint64)ts_event_array_at(event, field, i) & mask;
        if (address == 0 || address == mask)
            break;
        if (address >= (FIRST_MARK & mask))
            continue;
        g_ptr_array_add(frames, name_address(address, symbols));
    }
}

/* A kernel that cannot name an address prints it as "0x..." or "<...>". */
static char *name_line(const char *line, const TsSymbols *symbols)
{
    char *end;
    const guint64 address = g_ascii_strtoull(line + (line[0] == '<'), &end, 16);
    const gboolean is_address = line[0] == '<' ? g_str_equal(end, ">") : g_str_has_prefix(line, "0x") && !*end;
    return is_address ? name_address(address, symbols) : g_strdup(line);
}

static void list_lines(TsText text, const TsSymbols *symbols, GPtrArray *frames)
{
    g_autofree char *copy = ts_text_dup(text);
    char *rest = NULL;
    for (const char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        g_ptr_array_add(frames, name_line(line, symbols));
}

static gboolean is_tracer_frame(const char *function)
{
    static const char *const prefixes[] = {"trace_event_",    "__traceiter_",  "perf_trace_",  "lttng_",
                                           "__event_probe__", "bpf_trace_run", "__bpf_trace_", "bpf_prog_"};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(function, prefixes[i]))
            return TRUE;
    }
    return FALSE;
}

char **ts_stacks_functions(const TsStacks *stacks, guint32 number, const TsSymbols *symbols)
{
    const Stack *stack = stacks->stacks->pdata[number];
    const TsEvent event = ts_store_event(stacks->store, stack->event);
    GPtrArray *frames = g_ptr_array_new_with_free_func(g_free);
    if (stack->field->type == TS_FIELD_TEXT)
        list_lines(stack->bytes, symbols, frames);
    else
        list_addresses(&event, stack->field, symbols, frames);

    /* The tracer's frames end where the scheduler's begin. Any further out are a real caller's. */
    guint first = 0;
    for (guint i = 0; i < MIN(frames->len, MAX_TRACER_FRAMES); i++) {
        if (ts_spellings_contain("__schedule|try_to_wake_up|wake_up_new_task", frames->pdata[i])) {
            first = i;
            break;
        }
        if (is_tracer_frame(frames->pdata[i]))
            first = i + 1;
    }
    g_ptr_array_remove_range(frames, 0, first);
    g_ptr_array_add(frames, NULL);
    return (char **)g_ptr_array_free(frames, FALSE);
}

const TsNeed ts_need_stacks = {
    .title = N_("Kernel stacks"),
    .events = "kernel_stack",
    .is_met = has_stacks,
    .gravity = TS_NEEDED_FOR_CAUSES,
    .recipes = &(const TsRecipe){.trace_cmd = " -T", .perf = " -g", .recorder = " --stacks"},
};
