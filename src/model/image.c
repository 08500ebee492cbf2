/* One walk does all four jobs, so they cannot disagree. A struct travels whole, and then what it points at. */
#include "model/image.h"

#include "base/containers.h"

#include <string.h>

/* A new number in one of these travels by itself, but a new pointer has to be added to the walk. Do that,
 * compare the field in tests/loader/test-kept-model.c, and only then correct the size here. */
#if GLIB_SIZEOF_VOID_P == 8
G_STATIC_ASSERT(sizeof(TsSchedule) == 136);
G_STATIC_ASSERT(sizeof(TsTask) == 112);
G_STATIC_ASSERT(sizeof(TsForeignLife) == 48);
G_STATIC_ASSERT(sizeof(TsSpans) == 32);
G_STATIC_ASSERT(sizeof(TsCounter) == 40);
G_STATIC_ASSERT(sizeof(TsWakeup) == 40);
G_STATIC_ASSERT(sizeof(TsContradiction) == 32);
G_STATIC_ASSERT(sizeof(TsRanking) == 216);
#endif

enum {
    ALIGNMENT = 8
};

typedef enum {
    WRITING,
    ATTACHING,
    DETACHING,
} Job;

typedef struct {
    Job job;
    guint64 offset;
    FILE *file;          /* NULL if writing only measures */
    const guint8 *bytes; /* for attaching */
} Walk;

/* Passes the next `size` bytes. In attaching it returns them, and in writing they are `data`. */
static gconstpointer pass(Walk *walk, gconstpointer data, gsize size)
{
    static const char zeros[ALIGNMENT];
    const gsize padding = -size % ALIGNMENT;
    const guint8 *here = walk->bytes ? walk->bytes + walk->offset : NULL;
    if (walk->file && size > 0 && !ferror(walk->file)) {
        fwrite(data, 1, size, walk->file);
        fwrite(zeros, 1, padding, walk->file);
    }
    walk->offset += size + padding;
    return here;
}

static void walk_value(Walk *walk, gpointer value, gsize size)
{
    gconstpointer kept = pass(walk, value, size);
    if (kept)
        memcpy(value, kept, size);
}

/* In these two, `field` is the address of a pointer. Until it is attached, it only tells whether it was NULL.
 */
static void walk_mapped(Walk *walk, gpointer field, gsize size)
{
    gconstpointer *pointer = field;
    if (!*pointer)
        return;
    gconstpointer kept = pass(walk, *pointer, size);
    if (walk->job != WRITING)
        *pointer = kept;
}

static void walk_copied(Walk *walk, gpointer field, gsize size)
{
    gpointer *pointer = field;
    gconstpointer kept = *pointer ? pass(walk, *pointer, size) : NULL;
    if (kept)
        *pointer = g_memdup2(kept, size);
}

static void walk_name(Walk *walk, const char **name)
{
    gsize size = walk->job == WRITING ? strlen(*name) + 1 : 0;
    walk_value(walk, &size, sizeof size);
    walk_mapped(walk, name, size);
}

static void walk_spans(Walk *walk, TsSpans *spans)
{
    walk_mapped(walk, &spans->times, ((gsize)spans->n + 1) * sizeof *spans->times);
    walk_mapped(walk, &spans->values, spans->n * sizeof *spans->values);
    if (walk->job == ATTACHING)
        spans->index = NULL;
}

static void walk_counter(Walk *walk, TsCounter **field)
{
    walk_copied(walk, field, sizeof **field);
    TsCounter *counter = *field;
    if (!counter)
        return;
    walk_mapped(walk, &counter->times, counter->n * sizeof *counter->times);
    walk_mapped(walk, &counter->values, counter->n * sizeof *counter->values);
    if (walk->job == ATTACHING)
        counter->index = NULL;
}

static void walk_task(Walk *walk, TsTask **field)
{
    walk_copied(walk, field, sizeof **field);
    TsTask *task = *field;
    walk_name(walk, &task->name);
    walk_spans(walk, &task->states);
    walk_counter(walk, &task->prios);
    walk_copied(walk, &task->foreign, sizeof *task->foreign);
    if (task->foreign) {
        walk_spans(walk, &task->foreign->states);
        walk_counter(walk, &task->foreign->linux_prios.changes);
    }
}

static void write_array(Walk *walk, const GArray *array, gsize item_size)
{
    pass(walk, &array->len, sizeof array->len);
    pass(walk, array->data, array->len * item_size);
}

static GArray *read_array(Walk *walk, guint item_size)
{
    guint length = 0;
    walk_value(walk, &length, sizeof length);
    return g_array_append_vals(g_array_new(FALSE, FALSE, item_size),
                               pass(walk, NULL, (gsize)length * item_size), length);
}

/* The containers whose insides are not ours travel as lists. */
static void write_containers(Walk *walk, const TsSchedule *schedule)
{
    write_array(walk, schedule->gaps, sizeof(TsGap));
    write_array(walk, ts_coverage_gaps(schedule->coverage), sizeof(TsGap));
    if (!schedule->local_pids)
        return;
    g_autoptr(GArray) pids = TS_ARRAY_OF(gpointer);
    GHashTableIter iter;
    gpointer pid;
    for (g_hash_table_iter_init(&iter, schedule->local_pids); g_hash_table_iter_next(&iter, &pid, NULL);)
        g_array_append_val(pids, pid);
    write_array(walk, pids, sizeof(gpointer));
}

static TsCoverage *read_coverage(Walk *walk, const TsStore *store)
{
    g_autoptr(GArray) gaps = read_array(walk, sizeof(TsGap));
    /* The gaps have been chosen already, so none may be turned away. */
    g_autofree gboolean *is_wanted = g_new(gboolean, store->n_classes);
    for (guint i = 0; i < store->n_classes; i++)
        is_wanted[i] = TRUE;
    return ts_coverage_new(store, gaps, is_wanted);
}

static void read_containers(Walk *walk, TsSchedule *schedule, const TsStore *store)
{
    schedule->gaps = read_array(walk, sizeof(TsGap));
    schedule->coverage = read_coverage(walk, store);
    schedule->newest_lives = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < schedule->n_tasks; i++)
        g_hash_table_insert(schedule->newest_lives, GINT_TO_POINTER(schedule->tasks[i]->tid),
                            schedule->tasks[i]);
    if (!schedule->local_pids)
        return;
    g_autoptr(GArray) pids = read_array(walk, sizeof(gpointer));
    schedule->local_pids = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (gpointer, pid, pids)
        g_hash_table_add(schedule->local_pids, *pid);
}

static void walk_model(Walk *walk, TsSchedule *schedule, TsRanking *ranking)
{
    walk_value(walk, schedule, sizeof *schedule);
    walk_copied(walk, &schedule->cpus, schedule->n_cpus * sizeof *schedule->cpus);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        walk_spans(walk, &schedule->cpus[cpu]);
    walk_copied(walk, &schedule->tasks, schedule->n_tasks * sizeof(TsTask *));
    for (guint i = 0; i < schedule->n_tasks; i++)
        walk_task(walk, &schedule->tasks[i]);
    walk_mapped(walk, &schedule->wakeups, schedule->n_wakeups * sizeof *schedule->wakeups);
    walk_mapped(walk, &schedule->unfinished, schedule->n_unfinished * sizeof *schedule->unfinished);
    walk_mapped(walk, &schedule->contradictions, schedule->n_contradictions * sizeof *schedule->contradictions);

    walk_value(walk, ranking, sizeof *ranking);
    walk_mapped(walk, &ranking->tasks, schedule->n_tasks * sizeof *ranking->tasks);
    walk_mapped(walk, &ranking->order, schedule->n_tasks * sizeof *ranking->order);
}

static guint64 write_model(const TsSchedule *schedule, const TsRanking *ranking, FILE *file)
{
    Walk walk = {.job = WRITING, .file = file};
    walk_model(&walk, (TsSchedule *)schedule, (TsRanking *)ranking);
    write_containers(&walk, schedule);
    return walk.offset;
}

guint64 ts_image_size(const TsSchedule *schedule, const TsRanking *ranking)
{
    return write_model(schedule, ranking, NULL);
}

void ts_image_write(const TsSchedule *schedule, const TsRanking *ranking, FILE *file)
{
    write_model(schedule, ranking, file);
}

void ts_image_attach(TsSchedule *schedule, TsRanking *ranking, const TsStore *store, gconstpointer bytes)
{
    Walk walk = {.job = ATTACHING, .bytes = bytes};
    walk_model(&walk, schedule, ranking);
    read_containers(&walk, schedule, store);
}

void ts_image_detach(TsSchedule *schedule, TsRanking *ranking)
{
    walk_model(&(Walk){.job = DETACHING}, schedule, ranking);
}
