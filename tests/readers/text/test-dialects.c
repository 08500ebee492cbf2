/* One trace, as other tools and options print it and as people pass it on. */
#include "listing.h"

#define HEADER "# tracer: nop\n#\n# entries-in-buffer/entries-written: 3/78   #P:4\n#\n"
#define EVENTS                                                           \
    "        cruncher-713     [001] d..2.   500.000000: tick: n=1\n"     \
    "CPU:0 [LOST 3 EVENTS]\n"                                            \
    "      two: words-710     [000] d..2.   500.000004: <stack trace>\n" \
    " => __schedule\n"                                                   \
    "\n"                                                                 \
    "      two: words-710     [000] d..2.   500.000020: tracing_mark_write: > a\n"

static void assert_same(const TsStore *store, const TsStore *plain)
{
    g_assert_cmpstr(list_events(store), ==, list_events(plain));
    g_assert_cmpstr(list_losses(store), ==, list_losses(plain));
    g_assert_cmpuint(store->n_cpus, ==, plain->n_cpus);
    g_assert_null(store->warnings[0]);
    g_assert_cmpuint(store->n_task_notes, ==, plain->n_task_notes);
    for (guint i = 0; i < store->n_task_notes; i++)
        g_assert_cmpstr(store->task_notes[i].name, ==, plain->task_notes[i].name);
}

/* `format` takes a number that grows wider from line to line. */
static const TsStore *read_prefixed(const char *format, const char *text)
{
    g_autoptr(GString) prefixed = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint i = 0; lines[i + 1]; i++) {
        g_string_append_printf(prefixed, format, 97 + i);
        g_string_append_printf(prefixed, "%s\n", lines[i]);
    }
    return read_string(prefixed->str);
}

static void test_prefixes(void)
{
    static const char *const formats[] = {
        "[%5u.000100] ",
        "<4>[  503.000100][%4u] ",
        "[2024-05-06 07:08:09.%03u] ",
        "May  6 07:08:09 board kernel: [%u.5] ",
        "> > [%u] ",
        "trace.txt:%u:",
        "%6u\t",
        "%u: ",
    };
    static const char *const texts[] = {
        HEADER EVENTS,
        EVENTS,
        ("cruncher-713       1d..2. 500000000us : tick: n=1\n"
         "   mixer-710       0d..2. 500000004us+: tick: n=2\n"),
        "            perf   201 [001]     1.000002: a:b: n=1\n\tffffffff8100 f+0x1c ([kernel.kallsyms])\n",
        "# tracer: function_graph\n    1.000011 |   0)    bash-136    |   1.532 us    |    leaf();\n",
        "cpus=2\nirqs:             bash-136   [001]   1.000000: e:\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        const TsStore *plain = read_string(texts[i]);
        g_assert_cmpuint(plain->n_events, >, 0);
        assert_same(read_prefixed("> ", texts[i]), plain);
        for (guint j = 0; j < G_N_ELEMENTS(formats); j++)
            assert_same(read_prefixed(formats[j], texts[i]), plain);
    }
    assert_same(read_prefixed("    ", HEADER EVENTS), read_string(HEADER EVENTS));
}

static void test_kernel_log(void)
{
    const TsStore *store = read_string("[  502.900000] Oops: 0002 [#1] SMP\n"
                                       "[  503.100000] Dumping ftrace buffer:\n"
                                       "[  503.100731] ---------------------------------\n"
                                       "[  503.101462] cruncher-713       1d..2. 500000000us : <stack trace>\n"
                                       "[  503.105117]  => __schedule\n"
                                       "[  503.106579] ---------------------------------\n");
    g_assert_cmpstr(list_events(store), ==, "500000000000 1 713 kernel_stack caller='__schedule'\n");
    g_assert_cmpstr(store->task_notes[0].name, ==, "cruncher");
    g_assert_null(store->warnings[0]);
}

static void test_utf_16(void)
{
    static const char *const codings[] = {"UTF-16LE", "UTF-16BE"};
    static const char text[] = "\xef\xbb\xbf" HEADER EVENTS "            bâsh-7 [000] 501.000000: e: s=𝄞\r\n";
    for (guint i = 0; i < G_N_ELEMENTS(codings); i++) {
        gsize size;
        g_autofree char *wide = g_convert(text, -1, codings[i], "UTF-8", NULL, &size, NULL);
        assert_same(read_path(ts_test_file("wide", wide, (gssize)size)), read_string(text));
        const TsStore *cut = read_path(ts_test_file("wide", wide, (gssize)size - 1));
        g_assert_cmpuint(cut->n_events, ==, 4);
        g_assert_nonnull(strstr(cut->warnings[0], "cut short"));
    }
}

static void test_blocks_of_a_page(void)
{
    const TsStore *store = read_string("<html>\n<script class=\"trace-data\">\n"
                                       "  bash-136  [000] d..2.  0.000001: tick: n=1\n"
                                       "  </script>\n<script class=\"trace-data\">\n{\"traceEvents\": []}\n"
                                       "  </script>\n<script class=\"trace-data\">\n# tracer: nop\n"
                                       "  bash-136  [000] d..2.  0.000002: tick: n=2\n...\n"
                                       "  </script>\n</html>\n");
    g_assert_cmpstr(list_events(store), ==, "1000 0 136 tick n=1\n2000 0 136 tick n=2\n");
    assert_warns(store, "line 11.");
}

static void test_joined_files(void)
{
#define CPU_FILE(totals, cpu, time)                                                                         \
    "# entries-in-buffer/entries-written: " totals "   #P:2\n  bash-136  [00" #cpu "] d..2.  0.00000" #time \
    ": e:\n"
    const TsStore *store = read_string(CPU_FILE("2/42", 0, 5) "\n==> cpu1/trace <==\n" CPU_FILE("2/42", 1, 1));
    g_assert_cmpstr(list_events(store), ==, "1000 1 136 e\n5000 0 136 e\n");
    g_assert_cmpstr(list_losses(store), ==, "0 1000-5000 0;1 1000-1000 0;-1 1000-1000 40;");
    g_assert_null(store->warnings[0]);
    /* Two whole buffers, one after the other. */
    g_assert_cmpstr(list_losses(read_string(CPU_FILE("1/41", 0, 1) CPU_FILE("1/41", 0, 5))), ==,
                    "-1 1000-1000 80;");
}

static void test_unspaced_times(void)
{
    /* The first of each pair is where the time starts beyond doubt. */
    static const struct {
        const char *columns[2];
        guint flags;
    } cases[] = {
        {{"[001]", "[001]"}, 0},
        {{"[001] d..2.", "[001] d.h21"}, 0x09},
        {{"  1d..2", "  1dNh2"}, 0x2d},
        {{"[001]-0x1", "[001]-0x25"}, 0x25},
        {{"[001]-0x1", "[001]-0x10"}, 0x10},
        {{"  1-0x1", "  1-0x2d"}, 0x2d},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("    bash-136   %s999999999990: e:\n    bash-136   %s999999999991: e:\n"
                            "    bash-136   %s1000000000000: e:\n",
                            cases[i].columns[1], cases[i].columns[0], cases[i].columns[1]);
        const TsStore *store = read_string(text);
        g_assert_cmpstr(list_events(store), ==,
                        "999999999990 1 136 e\n999999999991 1 136 e\n1000000000000 1 136 e\n");
        const TsEvent event = ts_store_event(store, 2);
        g_assert_cmphex(ts_event_flags(&event), ==, cases[i].flags);
    }
}

/* A task that is charged a millisecond again and again, on a clock with so many ticks to the millisecond. */
static gboolean counts_nanoseconds(const char *event, gint64 start, gint64 ticks)
{
    g_autoptr(GString) text = g_string_new("cpus=1\n");
    for (gint64 i = 0; i < 10; i++)
        g_string_append_printf(text,
                               "            bash-136   [000]%12" G_GINT64_FORMAT
                               ": %s: comm=bash pid=136 runtime=1000000 [ns]\n",
                               start + i * ticks, event);
    const TsStore *store = read_string(text->str);
    g_assert_cmpuint(store->n_events, ==, 10);
    return !ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS);
}

static void test_clocks(void)
{
    const gint64 second = 1000000000;
    g_assert_true(counts_nanoseconds("sched_stat_runtime", 500 * second, 1000000));
    g_assert_true(counts_nanoseconds("sched_stat_runtime", 5 * second, 1000000));
    g_assert_false(counts_nanoseconds("sched_stat_runtime", 500 * second, 2600000));
    g_assert_false(counts_nanoseconds("sched_stat_runtime", 500 * second, 24000));
    g_assert_true(counts_nanoseconds("other", 500 * second, 1000000));
    g_assert_false(counts_nanoseconds("other", 3, 1));

    const TsStore *store = read_string("            bash-135     [003] d.s3. 516929909497: e:\n");
    g_assert_nonnull(ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS));
    assert_warns(store, "no unit");
}

static void test_perf_columns(void)
{
#define WAKING "sched:sched_waking: mixer:710 [120] CPU:000"
    static const char *const cases[][2] = {
        {"  perf   201 [001]  1.000002:          1 " WAKING
         " ffffffff81c0ffee __schedule+0x1c ([kernel.kallsyms])",
         "201"},
        {"  perf   201 [001]  1.000002: " WAKING "               0         c1c0ffee\n  core.c:6554", "201"},
        {"  perf   201 [001] K       1.000002: " WAKING, "201"},
        {"  perf   201 [001] K     2024-05-06 07:08:09.123456     1.000002: " WAKING, "201"},
        {"  200/201   [001]     1.000002: " WAKING, "201"},
        {"            perf [001]     1.000002: " WAKING, "-1"},
        {"[001]     1.000002: " WAKING, "-1"},
        {"            init     0 [000]     0.000000: PERF_RECORD_COMM: init:1/1\n  perf   201 [001]  "
         "1.000002: " WAKING,
         "201"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "\n", NULL);
        g_autofree char *listed = g_strdup_printf(
            "1000002000 1 %s sched:sched_waking comm='mixer' pid=710 prio=120 target_cpu=0\n", cases[i][1]);
        const TsStore *store = read_string(text);
        g_assert_cmpstr(list_events(store), ==, listed);
        g_assert_null(store->warnings[0]);
    }
    const TsStore *store = read_string(
        "  perf   201 [001]  1.000002: a:b: n=1\n"
        "  perf   201 [001]  1.000003: workqueue:workqueue_activate_work: work struct ffff888003c0ffee\n");
    g_assert_nonnull(strstr(list_events(store), "work=0xffff888003c0ffee"));
}

static void test_wakeup_tracer(void)
{
#define WAKEUP_TRACE                                                                    \
    "# tracer: wakeup_rt\n"                                                             \
    "cruncher-713       2dNh4.    0us+:      713:120:R   + [002]     710: 19:R mixer\n" \
    "cruncher-713       2d..3.  400us : __schedule\n"                                   \
    "cruncher-713       2d..3.  401us :      713:120:R ==> [002]     710: 19:R mixer\n"
    g_assert_cmpstr(list_events(read_string(WAKEUP_TRACE)), ==,
                    "0 2 713 wakeup prev_pid=713 prev_prio=120 prev_state=0 next_cpu=2 next_pid=710 "
                    "next_prio=19 next_state=0 next_comm='mixer'\n"
                    "400000 2 713 function ip='__schedule'\n"
                    "401000 2 713 sched_switch prev_pid=713 prev_prio=120 prev_state='R' next_cpu=2 "
                    "next_pid=710 next_prio=19 next_state='R' next_comm='mixer'\n");
    const TsStore *store = read_string(
        WAKEUP_TRACE
        "cruncher-713       2d..3.  402us : sched_switch: cruncher:713 [120] R ==> mixer:710 [19]\n");
    g_assert_cmpuint(ts_test_count(store, "sched_switch"), ==, 1);
    g_assert_cmpuint(ts_test_count(store, "context_switch"), ==, 1);
}

static void test_refused_by_name(void)
{
    static const char *const cases[][2] = {
        {"{\"traceEvents\": [], \"systemTraceEvents\": \"# tracer: nop\\n  bash-136  [000] d..2.  0.000001: "
         "e:\\n\"}",
         "Chrome’s JSON"},
        {"[\n {\"name\": \"a\", \"ph\": \"B\", \"ts\": 1}]\n", "Chrome’s JSON"},
        {"           time    cpu  task name        wait time  sch delay   run time\n", "perf sched timehist"},
        {"  *A0         516.319607 secs A0 => migration/0:16\n", "summary from “perf sched”"},
        {"[16:28:41.289391193] (+0.000004460) guest irq_softirq_raise: { cpu_id = 1 }, { vec = 7 }\n",
         "babeltrace2"},
        {"SIMPLEPERF\1", "simpleperf"},
        {"PERFILE2 and then simpleperf_version", "simpleperf"},
        {"  bash-136  [000] d..2.  0.000001: \x1b[01;31m\x1b[Ksched_\x1b[m\x1b[Kwaking: comm=a\n", "coloured"},
        {"  bash-136  [000] d..2.  0.000001: e: comm=\x1b[01;31m\x1b[Ka\x1b[m\x1b[K\n", "coloured"},
        {"  bash-136  [000] d..2.  \x1b[32m0.000001\x1b[0m: e:\n", "coloured"},
        {"            perf   201   1.000002: sched:sched_switch: a:1 [120] S ==> b:2 [120]\n", "no CPU column"},
        {"            perf   201 [001] sched:sched_switch: a:1 [120] S ==> b:2 [120]\n", "have no time"},
        {"            perf   201 [001]   1.000002: comm=a pid=1\n", "lack the event’s name"},
        {"  perf   201 [001]   0.000000: a:b:\n  perf   201 [001]   0.000009: a:b:\n  perf   201 [001]   "
         "0.000002: a:b:\n",
         "--deltatime"},
        {"# tracer: nop\n  bash-136  [8192] d..2.  0.000001: e:\n", "more than 8192 CPUs"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(ts_test_file("a", cases[i][0], -1), cases[i][1]);

    /* Colours that belong to the trace, or to a prompt above it. */
    g_assert_cmpuint(
        read_string("\x1b[32mroot\x1b[0m# cat trace\n"
                    "     \x1b[31mr\x1b[0m-136  [000] d..2.  0.000001: tracing_mark_write: \x1b[1ma\x1b[m\n")
            ->n_events,
        ==, 1);
}

static void test_long_preamble(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len <= 1 << 20)
        g_string_append(text, "A line of a long log.\n");
    g_string_append(text, EVENTS);
    assert_refused(ts_test_file("a", text->str, -1), "first 1 MiB");
    g_string_prepend(text, "# tracer: nop\n");
    assert_refused(ts_test_file("a", text->str, -1), "first 1 MiB");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/prefixes", test_prefixes);
    g_test_add_func("/text/kernel-log", test_kernel_log);
    g_test_add_func("/text/utf-16", test_utf_16);
    g_test_add_func("/text/blocks-of-a-page", test_blocks_of_a_page);
    g_test_add_func("/text/joined-files", test_joined_files);
    g_test_add_func("/text/unspaced-times", test_unspaced_times);
    g_test_add_func("/text/clocks", test_clocks);
    g_test_add_func("/text/perf-columns", test_perf_columns);
    g_test_add_func("/text/wakeup-tracer", test_wakeup_tracer);
    g_test_add_func("/text/refused-by-name", test_refused_by_name);
    g_test_add_func("/text/long-preamble", test_long_preamble);
    return g_test_run();
}
