#include "model/cgroups.h"

#include "base/ordering.h"

#define CLONE_INTO_CGROUP_FLAG G_GINT64_CONSTANT(0x200000000)
#define MOVE_EVENTS "cgroup_attach_task|cgroup_transfer_tasks"
#define UNIFIED_HIERARCHY 0
#define MAX_DEPTH 64 /* ends a circle of parents */

struct TsCgroups {
    GStringChunk *paths;
    GHashTable *paths_by_id; /* from guint64; to NULL where hierarchies give an id to different paths */
    guint n_tasks;
    GArray **stays; /* TsCgroupStay, by task; NULL for a task of which nothing is told */
    gboolean are_known;
    guint hierarchy;
    gboolean has_other_hierarchies;
};

typedef struct {
    guint n_moves;
    gboolean moves_single_threads;
} Hierarchy;

/* The recorder names a cgroup by its last part and its parent. */
typedef struct {
    guint64 id;
    guint64 parent; /* 0 for the root */
    const char *name;
} Node;

typedef struct {
    TsCgroups *cgroups;
    const TsSchedule *schedule;
    GHashTable *hierarchies;    /* from its number to a Hierarchy */
    GHashTable *nodes;          /* from its id to a Node */
    GHashTable *threads;        /* from a tgid to a GPtrArray of its TsTasks */
    GHashTable *offspring;      /* from a TsTask to a GPtrArray of those it forked whose process is not known */
    const TsTask *placed_child; /* the last that was forked straight into some cgroup */
} Reader;

static const TsCgroupStay untold = {.since = G_MININT64};

TsCgroupStays ts_cgroup_stays(const TsCgroups *cgroups, guint task)
{
    const GArray *stays = task < cgroups->n_tasks ? cgroups->stays[task] : NULL;
    return stays ? (TsCgroupStays){(const TsCgroupStay *)stays->data, stays->len} : (TsCgroupStays){&untold, 1};
}

const char *ts_cgroup_of_task(const TsCgroups *cgroups, guint task, gint64 time)
{
    const TsCgroupStays stays = ts_cgroup_stays(cgroups, task);
    return stays.items[TS_BISECT(i, 1, stays.n, stays.items[i].since <= time) - 1].path;
}

const char *ts_cgroup_of_id(const TsCgroups *cgroups, guint64 id)
{
    return g_hash_table_lookup(cgroups->paths_by_id, &id);
}

gboolean ts_cgroups_are_known(const TsCgroups *cgroups)
{
    return cgroups->are_known;
}

gboolean ts_cgroups_chose_hierarchy(const TsCgroups *cgroups, guint *hierarchy)
{
    *hierarchy = cgroups->hierarchy;
    return cgroups->has_other_hierarchies;
}

gboolean ts_cgroup_matches(const char *glob, const char *path)
{
    if (!path)
        return FALSE;
    const gsize length = strlen(glob);
    g_autofree char *bare_glob = g_strndup(glob, length - (length > 1 && glob[length - 1] == '/'));
    g_autofree char *ancestor = g_strdup(path);
    while (!ts_glob_matches(bare_glob, ancestor)) {
        char *slash = strrchr(ancestor, '/');
        if (!slash || g_str_equal(ancestor, "/"))
            return FALSE;
        slash[slash == ancestor ? 1 : 0] = '\0';
    }
    return TRUE;
}

static const char *read_path(TsCgroups *cgroups, const TsEvent *event, const TsField *field)
{
    const TsText text = ts_event_text(event, field);
    if (!ts_starts_with(text, "/"))
        return NULL;
    g_autofree char *path = ts_text_dup(text);
    return g_string_chunk_insert_const(cgroups->paths, path);
}

static const TsTask *read_task(const Reader *reader, const TsEvent *event, const TsField *field)
{
    const gint64 tid = ts_event_int(event, field, TS_NO_PID);
    return tid > 0 && tid <= G_MAXINT32 ? ts_schedule_find_task(reader->schedule, tid, event->time) : NULL;
}

static void place(TsCgroups *cgroups, const TsTask *task, gint64 time, const char *path)
{
    if (time > task->death || ts_cgroup_of_task(cgroups, task->index, time) == path)
        return;
    GArray **stays = &cgroups->stays[task->index];
    if (!*stays)
        *stays = g_array_append_val(TS_ARRAY_OF(TsCgroupStay), untold);
    TsCgroupStay *last = &g_array_index(*stays, TsCgroupStay, (*stays)->len - 1);
    if (last->since >= time)
        last->path = path;
    else
        g_array_append_vals(*stays, &(TsCgroupStay){.since = time, .path = path}, 1);
    cgroups->are_known = TRUE;
}

static void add_to_list(GHashTable *lists, gconstpointer key, const TsTask *task)
{
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(lists, (gpointer)key, list);
    }
    g_ptr_array_add(list, (gpointer)task);
}

static gboolean is_lesser_thread(const TsTask *task)
{
    return task->tgid > 0 && task->tgid != task->tid;
}

enum {
    ROOT,
    PATH,
    ID,
    PID,
};

static void on_name(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsCgroups *cgroups = ((Reader *)state)->cgroups;
    const char *path = fields[ID] ? read_path(cgroups, event, fields[PATH]) : NULL;
    const guint64 id = ts_event_int(event, fields[ID], 0);
    gpointer known = NULL;
    if (!path)
        return;
    if (g_hash_table_lookup_extended(cgroups->paths_by_id, &id, NULL, &known) && known != path)
        path = NULL;
    g_hash_table_insert(cgroups->paths_by_id, g_memdup2(&id, sizeof id), (gpointer)path);
}

static void count_move(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    gpointer number = GUINT_TO_POINTER(ts_event_int(event, fields[ROOT], UNIFIED_HIERARCHY));
    Hierarchy *hierarchy = g_hash_table_lookup(reader->hierarchies, number);
    if (!hierarchy) {
        hierarchy = g_new0(Hierarchy, 1);
        g_hash_table_insert(reader->hierarchies, number, hierarchy);
    }
    const TsTask *task = read_task(reader, event, fields[PID]);
    hierarchy->n_moves++;
    hierarchy->moves_single_threads |= task && is_lesser_thread(task);
}

/* The events do not tell which hierarchy has the CPU controller. */
static void choose_hierarchy(const Reader *reader)
{
    GHashTableIter iter;
    gpointer key;
    gpointer value;
    guint most_moves = 0;
    g_hash_table_iter_init(&iter, reader->hierarchies);
    while (g_hash_table_iter_next(&iter, &key, &value)) {
        const guint number = GPOINTER_TO_UINT(key);
        const guint n_moves = number == UNIFIED_HIERARCHY ? G_MAXUINT : ((const Hierarchy *)value)->n_moves;
        if (n_moves > most_moves || (n_moves == most_moves && number < reader->cgroups->hierarchy)) {
            reader->cgroups->hierarchy = number;
            most_moves = n_moves;
        }
    }
    reader->cgroups->has_other_hierarchies = g_hash_table_size(reader->hierarchies) > 1;
}

/* Each may be a thread that went with `moved`, or a process that stayed. */
static void doubt_offspring(const Reader *reader, const TsTask *moved, gint64 time, const char *path)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (gpointer)moved);
    while (pending->len > 0) {
        const TsTask *task = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        GPtrArray *children = g_hash_table_lookup(reader->offspring, task);
        if (children)
            g_ptr_array_extend(pending, children, NULL, NULL);
        if (ts_cgroup_of_task(reader->cgroups, task->index, time) != path)
            place(reader->cgroups, task, time, NULL);
    }
}

/* A whole process is moved by one event, which names its leader. */
static void move_threads(const Reader *reader, gint32 tgid, gint64 time, const char *path)
{
    TsCgroups *cgroups = reader->cgroups;
    const Hierarchy *hierarchy = g_hash_table_lookup(reader->hierarchies, GUINT_TO_POINTER(cgroups->hierarchy));
    const gboolean may_be_alone = cgroups->hierarchy != UNIFIED_HIERARCHY && hierarchy->moves_single_threads;
    const GPtrArray *threads = g_hash_table_lookup(reader->threads, GINT_TO_POINTER(tgid));
    for (guint i = 0; threads && i < threads->len; i++) {
        const TsTask *thread = threads->pdata[i];
        if (thread->birth <= time && ts_cgroup_of_task(cgroups, thread->index, time) != path)
            place(cgroups, thread, time, may_be_alone ? NULL : path);
    }
}

static void on_move(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    const gint64 tid = ts_event_int(event, fields[PID], TS_NO_PID);
    if ((guint)ts_event_int(event, fields[ROOT], UNIFIED_HIERARCHY) != reader->cgroups->hierarchy || tid <= 0)
        return;
    const char *path = read_path(reader->cgroups, event, fields[PATH]);
    const TsTask *task = read_task(reader, event, fields[PID]);
    if (task)
        place(reader->cgroups, task, event->time, path);
    /* A transfer has an event for each thread. */
    if (!ts_class_matches(event->klass, "cgroup_attach_task") || (task && is_lesser_thread(task)))
        return;
    move_threads(reader, (gint32)tid, event->time, path);
    if (task)
        doubt_offspring(reader, task, event->time, path);
}

enum {
    CHILD,
    PARENT,
    CLONE_FLAGS,
};

static void on_fork(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Reader *reader = state;
    const gint32 logger = ts_event_pid(event);
    const TsTask *child = read_task(reader, event, fields[CHILD]);
    const TsTask *parent = read_task(reader, event, fields[PARENT]);
    if (!fields[PARENT] && ts_is_global_pid(reader->schedule->local_pids, logger))
        parent = ts_schedule_find_task(reader->schedule, logger, event->time);
    if (ts_event_int(event, fields[CLONE_FLAGS], 0) & CLONE_INTO_CGROUP_FLAG)
        reader->placed_child = child;
    /* Two events may announce one birth. */
    if (!child || !parent || child->birth != event->time || child->index <= parent->index ||
        child == reader->placed_child)
        return;
    place(reader->cgroups, child, event->time, ts_cgroup_of_task(reader->cgroups, parent->index, event->time));
    if (child->tgid == TS_NO_PID)
        add_to_list(reader->offspring, parent, child);
}

static void on_sample(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    const TsText text = ts_event_text(event, fields[PATH]);
    /* An autogroup is the scheduler's own, and no cgroup. */
    if (!ts_starts_with(text, "/") || ts_starts_with(text, "/autogroup-"))
        return;
    const TsTask *task = read_task(reader, event, fields[PID]);
    const char *known = task ? ts_cgroup_of_task(reader->cgroups, task->index, event->time) : NULL;
    if (task && !(known && ts_text_equals(text, known)))
        place(reader->cgroups, task, event->time, read_path(reader->cgroups, event, fields[PATH]));
}

enum {
    NODE_ID,
    NODE_PARENT,
    NODE_NAME,
};

static void on_node(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    g_autofree char *name = ts_text_dup(ts_event_text(event, fields[NODE_NAME]));
    Node *node = TS_NEW(Node, .id = ts_event_int(event, fields[NODE_ID], 0),
                        .parent = ts_event_int(event, fields[NODE_PARENT], 0),
                        .name = g_string_chunk_insert_const(reader->cgroups->paths, name));
    g_hash_table_replace(reader->nodes, &node->id, node);
}

/* NULL unless all the cgroups above it are named. */
static const char *path_of_node(const Reader *reader, const Node *node)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint depth = 0; node && depth < MAX_DEPTH; depth++) {
        if (node->parent == 0)
            return g_string_chunk_insert_const(reader->cgroups->paths, path->len > 0 ? path->str : "/");
        g_string_prepend_c(g_string_prepend(path, node->name), '/');
        node = g_hash_table_lookup(reader->nodes, &node->parent);
    }
    return NULL;
}

static void name_nodes(const Reader *reader)
{
    GHashTableIter iter;
    gpointer id;
    gpointer node;
    g_hash_table_iter_init(&iter, reader->nodes);
    while (g_hash_table_iter_next(&iter, &id, &node))
        g_hash_table_insert(reader->cgroups->paths_by_id, g_memdup2(id, sizeof(guint64)),
                            (gpointer)path_of_node(reader, node));
}

enum {
    MEMBER_PID,
    MEMBER_CGROUP,
    MEMBER_WITH_THREADS,
};

static const char *read_cgroup(const Reader *reader, const TsEvent *event, const TsField *field)
{
    return ts_cgroup_of_id(reader->cgroups, ts_event_int(event, field, 0));
}

/* The recorder tells of every move, so a task has been all along where it is first found. */
static void on_member_found(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    const TsTask *task = read_task(reader, event, fields[MEMBER_PID]);
    if (task)
        place(reader->cgroups, task,
              reader->cgroups->stays[task->index] ? event->time : MIN(task->birth, event->time),
              read_cgroup(reader, event, fields[MEMBER_CGROUP]));
}

static void on_member_moved(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Reader *reader = state;
    const char *path = read_cgroup(reader, event, fields[MEMBER_CGROUP]);
    const TsTask *task = read_task(reader, event, fields[MEMBER_PID]);
    if (task)
        place(reader->cgroups, task, event->time, path);
    if (ts_event_int(event, fields[MEMBER_WITH_THREADS], FALSE))
        move_threads(reader, (gint32)ts_event_int(event, fields[MEMBER_PID], TS_NO_PID), event->time, path);
}

#define CGROUP_FIELDS "dst_root|root", "dst_path|path", "dst_id|id", "pid"

static const TsEventRule survey_rules[] = {
    {MOVE_EVENTS "|cgroup_mkdir|cgroup_rmdir|cgroup_release|cgroup_freeze|cgroup_unfreeze|cgroup_notify_*",
     on_name,
     {CGROUP_FIELDS}},
    {MOVE_EVENTS, count_move, {CGROUP_FIELDS}},
    {"sched_cgroup_name", on_node, {"cgroup", "parent", "name"}},
};

static const TsEventRule recorder_rules[] = {
    {"sched_task_cgroup", on_member_found, {"pid", "cgroup"}},
    {"sched_cgroup_move", on_member_moved, {"pid", "cgroup", "threadgroup"}},
};

static const TsEventRule move_rule = {MOVE_EVENTS, on_move, {CGROUP_FIELDS}};

static const TsEventRule sample_rule = {
    "sched_pelt_se|lisa__sched_pelt_se|sched_load_se|sched_util_est_se|lisa__sched_util_est_se",
    on_sample,
    {CGROUP_FIELDS},
};

static const TsEventRule fork_rules[] = {
    {"sched_process_fork", on_fork, {"child_tid|child_pid", "parent_tid|parent_pid|pid"}},
    {"task_newtask", on_fork, {"pid", NULL, "clone_flags"}},
};

static gboolean bind_samples(TsScan *scan, const TsStore *store, Reader *reader)
{
    gboolean has_bound = FALSE;
    for (guint i = 0; i < store->n_classes; i++) {
        const TsClass *klass = &store->classes[i];
        if (ts_class_matches(klass, sample_rule.events) && ts_class_find_field(klass, "path")) {
            ts_scan_bind(scan, klass, &sample_rule, reader);
            has_bound = TRUE;
        }
    }
    return has_bound;
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsStore *store = ts_trace_store(trace);
    TsCgroups *cgroups = TS_NEW(TsCgroups, .paths = g_string_chunk_new(1024),
                                .paths_by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                                .n_tasks = schedule->n_tasks, .stays = g_new0(GArray *, schedule->n_tasks));
    g_autoptr(GHashTable) hierarchies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    g_autoptr(GHashTable) threads = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) offspring =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Reader reader = {
        .cgroups = cgroups,
        .schedule = schedule,
        .hierarchies = hierarchies,
        .nodes = nodes,
        .threads = threads,
        .offspring = offspring,
    };
    g_autoptr(TsScan) survey = ts_scan_new(store);
    ts_scan_add_rules(survey, survey_rules, G_N_ELEMENTS(survey_rules), &reader);
    if (!ts_scan_run(survey, cancellable))
        return cgroups;
    choose_hierarchy(&reader);
    name_nodes(&reader);

    /* A sample names the nearest cgroup with the CPU controller, so it yields to the moves themselves. */
    g_autoptr(TsScan) scan = ts_scan_new(store);
    const gboolean tells_every_task =
        ts_scan_add_rules(scan, recorder_rules, G_N_ELEMENTS(recorder_rules), &reader);
    if (!tells_every_task && !ts_scan_add_rules(scan, &move_rule, 1, &reader) &&
        !bind_samples(scan, store, &reader))
        return cgroups;
    for (guint i = 0; i < schedule->n_tasks; i++)
        if (is_lesser_thread(schedule->tasks[i]))
            add_to_list(threads, GINT_TO_POINTER(schedule->tasks[i]->tgid), schedule->tasks[i]);
    if (!tells_every_task)
        ts_scan_add_rules(scan, fork_rules, G_N_ELEMENTS(fork_rules), &reader);
    ts_scan_run(scan, cancellable);
    return cgroups;
}

static void free_cgroups(gpointer data)
{
    TsCgroups *cgroups = data;
    for (guint i = 0; i < cgroups->n_tasks; i++)
        g_clear_pointer(&cgroups->stays[i], g_array_unref);
    g_free(cgroups->stays);
    g_hash_table_unref(cgroups->paths_by_id);
    g_string_chunk_free(cgroups->paths);
    g_free(cgroups);
}

const TsCgroups *ts_cgroups(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {.build = build, .free = free_cgroups, .is_permanent = TRUE};
    return ts_trace_layer(trace, &layer, cancellable);
}
