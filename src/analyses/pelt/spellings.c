#include "analyses/pelt/spellings.h"

#include "base/containers.h"
#include "base/error.h"

#include <glib/gi18n-lib.h>

static const char *const role_keys[TS_N_ROLES] = {
    "cpu",   "tid", "comm",        "path",   "owned-queue", "task-group",
    "level", "now", "last-update", "if-set", "if-zero",
};

#define LISA(event) event "|lisa__" event
#define OF_CPU "cpu=cpu|rq_cpu\npath=path\n"
#define OF_TASK OF_CPU "tid=pid|tid\ncomm=comm|task\n"
#define PROBED "now=now\nlast-update=last_update_time\n"
#define UTIL "util|util_avg|utilization"
#define AVERAGES                                                                      \
    "util_avg=" UTIL "\nload_avg=load|load_avg\nrunnable_avg=runnable|runnable_avg\n" \
    "runnable_load_avg=rbl_load\nutil_pelt=util_pelt|util_avg_pelt\nutil_walt=util_walt|util_avg_walt\n"
#define ESTIMATES \
    "util_est=util_est|enqueued|est_enqueued|util_est_enqueued\nutil_est_ewma=ewma|est_ewma|util_est_ewma\n"
#define CLAMPS "uclamp_min=uclamp_min|uclamp.min\nuclamp_max=uclamp_max|uclamp.max\n"
#define CLASS_AVERAGES(class)  \
    "util_avg_" class "=" UTIL \
                      "\nload_avg_" class "=load|load_avg\nrunnable_avg_" class "=runnable|runnable_avg\n"

// clang-format off
static const char built_in[] =
    "[" LISA("sched_pelt_cfs") "|sched_load_cfs_rq|sched_load_avg_cpu|pelt_cfs]\n"
        OF_CPU PROBED AVERAGES "task-group=tg\nutil_est=util_est\n"
    "[" LISA("sched_pelt_se") "|sched_load_se|sched_load_avg_task|pelt_se]\n"
        OF_TASK PROBED AVERAGES "owned-queue=my_q\nutil_est=util_est\n"
    "[" LISA("sched_pelt_rt") "|sched_load_rt_rq|pelt_rt]\n" OF_CPU CLASS_AVERAGES("rt")
    "[" LISA("sched_pelt_dl") "|sched_load_dl_rq|pelt_dl]\n" OF_CPU CLASS_AVERAGES("dl")
    "[" LISA("sched_pelt_irq") "|pelt_irq]\n" OF_CPU CLASS_AVERAGES("irq")
    "[sched_pelt_thermal|sched_pelt_hw|pelt_thermal|pelt_hw]\n" OF_CPU "load_avg_thermal=load|load_avg\n"
    "[" LISA("sched_util_est_cfs") "|" LISA("sched_util_est_cfs_unified") "|sched_util_est_cpu]\n" OF_CPU ESTIMATES
    "[" LISA("sched_util_est_se") "|" LISA("sched_util_est_se_unified") "|sched_util_est_task]\n" OF_TASK ESTIMATES
    "[util_est_rq]\n" OF_CPU "util_avg=q_avg\nutil_est=q_est\n"
    "[util_est_se]\n" OF_TASK "util_avg=avg\nutil_est=est\n"
    "[" LISA("uclamp_util_cfs") "]\n" OF_CPU CLAMPS "uclamped_avg=uclamp_avg\n"
    "[" LISA("uclamp_util_se") "]\n" OF_TASK CLAMPS "uclamped_avg=uclamp_avg\n"
    "[" LISA("sched_update_nr_running") "|nr_running]\n" OF_CPU "nr_running=nr_running\n"
    "[" LISA("sched_cpu_capacity") "|sched_cpu_util_cfs]\n"
        OF_CPU "capacity=capacity\ncapacity_orig=capacity_orig\ncapacity_curr=capacity_curr\ncpu_util=cpu_util\n"
    "[sched_contrib_scale_f]\n" OF_CPU "capacity_orig=cpu_scale_factor\n"
    "[cpu_capacity]\ncpu=cpu_id\ncapacity_curr=state\n"
    "[sched_select_task_rq_fair|sched_wakeup_task_attr]\n" OF_TASK CLAMPS "task_util=task_util\n"
    "[uclamp minimum]\nevents=sched_setscheduler_uclamp\n" OF_TASK "if-zero=clamp_id\nuclamp_min=value\n"
    "[uclamp maximum]\nevents=sched_setscheduler_uclamp\n" OF_TASK "if-set=clamp_id\nuclamp_max=value\n"
    "[sugov_util_update]\n" OF_CPU "governor_util=util\n"
    "[sched_rq_runnable_ratio]\n" OF_CPU "runnable_ratio=ratio\n"
    "[sched_rq_runnable_load]\n" OF_CPU "runnable_load_avg=load\n"
    "[sched_task_runnable_ratio]\n" OF_TASK "runnable_ratio=ratio\n"
    "[sched_task_load_contrib]\n" OF_TASK "load_avg=load_contrib\n"
    "[" LISA("sched_overutilized") "]\noverutilized=overutilized\n"
    "[sched_overloaded]\noverloaded=overloaded\n"
    "[sched_misfit]\n" OF_CPU "misfit_task_load=misfit_task_load\n"
    "[sched_balance_interval]\n" OF_CPU "level=level\nbalance_interval=interval_ms\n";
// clang-format on

static void free_spelling(gpointer data)
{
    TsSpelling *spelling = data;
    g_free(spelling->events);
    for (guint role = 0; role < TS_N_ROLES; role++)
        g_free(spelling->roles[role]);
    g_ptr_array_unref(spelling->signals);
    g_ptr_array_unref(spelling->fields);
    g_free(spelling);
}

/* Takes `value`. */
static void set_key(TsSpelling *spelling, const char *key, char *value)
{
    char **slot = g_str_equal(key, "events") ? &spelling->events : NULL;
    for (guint role = 0; role < TS_N_ROLES; role++) {
        if (g_str_equal(key, role_keys[role]))
            slot = &spelling->roles[role];
    }
    if (slot) {
        g_free(*slot);
        *slot = value;
    } else {
        g_ptr_array_add(spelling->signals, g_strdup(key));
        g_ptr_array_add(spelling->fields, value);
    }
}

static TsSpelling *read_group(GKeyFile *file, const char *group)
{
    TsSpelling *spelling =
        TS_NEW(TsSpelling, .events = g_strdup(group), .signals = g_ptr_array_new_with_free_func(g_free),
               .fields = g_ptr_array_new_with_free_func(g_free));
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++)
        set_key(spelling, *key, g_strstrip(g_key_file_get_value(file, group, *key, NULL)));
    return spelling;
}

GPtrArray *ts_spellings_parse(const char *key_file_text, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (g_str_has_prefix(key_file_text, byte_order_mark))
        key_file_text += strlen(byte_order_mark);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, key_file_text, -1, G_KEY_FILE_NONE, error))
        return NULL;

    g_autoptr(GPtrArray) spellings = g_ptr_array_new_with_free_func(free_spelling);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        TsSpelling *spelling = read_group(file, *group);
        g_ptr_array_add(spellings, spelling);
        if (spelling->signals->len == 0) {
            ts_fail(error, TS_ERROR_INPUT, _("The group “%s” names no signal."), *group);
            return NULL;
        }
    }
    return g_steal_pointer(&spellings);
}

GPtrArray *ts_spellings_built_in(void)
{
    return ts_spellings_parse(built_in, NULL);
}
