/* What saving does to the file that was there, and to the inputs. */
#include "base/error.h"
#include "base/saving.h"
#include "support/programs.h"

#include <signal.h>
#include <sys/resource.h>

static void save(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ts_save_bytes(&(TsDestination){path}, text, strlen(text), NULL, error);
}

static void assert_prints(const char *folder, const char *script, const char *expected)
{
    const TsTestRun *run = ts_test_shell(folder, script);
    g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpstr(run->out, ==, expected);
}

static void test_mode(void)
{
    const char *folder = ts_test_folder();
    assert_prints(folder, "echo old | tee private >shared; chmod 600 private; chmod 666 shared; touch usual",
                  "");
    save(folder, "private", "1", NULL);
    save(folder, "shared", "2", NULL);
    save(folder, "new", "3", NULL);
    assert_prints(folder,
                  "stat -c %a private shared; stat -c %a new usual | uniq | wc -l; cat private shared new",
                  "600\n666\n1\n123");
}

static void test_links(void)
{
    const char *folder = ts_test_folder();
    assert_prints(folder,
                  "mkdir d; echo old | tee d/target long >short; ln -s target d/near; ln -s d/near soft\n"
                  "ln -s d/new dangling; ln long long-too; ln short short-too; ln -s loop loop",
                  "");
    save(folder, "soft", "1", NULL);
    save(folder, "dangling", "2", NULL);
    save(folder, "short", "3", NULL);
    save(folder, "long", "456789", NULL);
    g_autoptr(GError) error = NULL;
    save(folder, "loop", "0", &error);
    g_assert_error(error, TS_ERROR, TS_ERROR_OUTPUT);
    assert_prints(folder, "find . -type l | wc -l; find . -name '.?*'; cat d/target d/new short-too long-too",
                  "4\n123456789");
}

static void test_failure_loses_nothing(void)
{
    static const char *const names[] = {"plain", "soft", "hard", "new", "absent/new"};
    const char *folder = ts_test_folder();
    assert_prints(folder, "echo old | tee plain >hard; ln -s plain soft; ln hard twin", "");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){6, usual.rlim_max});
        save(folder, names[i], "far too long", &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        g_autofree char *opening = g_strdup_printf("Cannot write “%s/%s”: ", folder, names[i]);
        g_assert_true(g_str_has_prefix(error->message, opening));
    }
    assert_prints(folder, "ls -A; cat plain hard", "hard\nplain\nsoft\ntwin\nold\nold\n");
}

static void cancel_midway(FILE *file, gconstpointer cancellable)
{
    fputs("new", file);
    g_cancellable_cancel((GCancellable *)cancellable);
}

static void test_cancel(void)
{
    const char *path = ts_test_file("table.csv", "old", -1);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    ts_save(&(TsDestination){path}, cancel_midway, cancellable, cancellable, &error);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    assert_prints(folder, "ls -A; cat table.csv", "table.csv\nold");
}

static void test_export_to_streams(void)
{
    assert_prints(ts_test_folder(),
                  "draw() { timeslice export \"$F/ab-after.dat\" --width 200 \"$@\"; }; draw -o usual.png\n"
                  "draw -o /dev/stdout | cmp - usual.png; draw -o - | cmp - usual.png\n"
                  "mkfifo pipe.png; cmp pipe.png usual.png & draw -o pipe.png; wait; stat -c %F pipe.png\n"
                  "echo first >log; draw -o /dev/stdout --format pdf >>log; head -c 10 log; echo\n"
                  "ln -s /dev/stdout out.svg; draw -o out.svg | head -c 5",
                  "fifo\nfirst\n%PDF\n<?xml");
}

static void test_export_spares_inputs(void)
{
    static const char *const arguments[] = {
        "a.png -o a.png",
        "a.png -o ./soft.png",
        "soft.png -o hard.png",
        "b.dat a.png -o hard.png",
        "- -o a.png <a.png",
        "a.png -o - >>a.png",
        "ctf -o stream.png",
        "ctf/kernel -o ctf/kernel/metadata --format svg",
        "ctf/kernel/metadata -o stream.png",
        "ctf/kernel/channel0_0 -o stream.png",
        "one -o one/t.dat --format png",
        "v.timeslice -o view.png",
        "v.timeslice -o a.png",
        "b.dat --view v.timeslice -o view.png",
    };
    const char *folder = ts_test_folder();
    assert_prints(folder,
                  "cp \"$F/ab-after.dat\" a.png; cp a.png b.dat; cp -r \"$F/lttng-analyses\" ctf\n"
                  "printf '[Timeslice View]\\nVersion=1\\n[Trace A]\\nPath=a.png\\n' >v.timeslice\n"
                  "mkdir one; cp a.png one/t.dat; echo old >one/p.png\n"
                  "ln -s a.png soft.png; ln a.png hard.png; ln ctf/kernel/channel0_1 stream.png\n"
                  "ln -s v.timeslice view.png; sums=$(find . -type f -exec md5sum {} +); echo \"$sums\" >sums",
                  "");
    for (guint i = 0; i < G_N_ELEMENTS(arguments); i++) {
        g_autofree char *command = g_strconcat("timeslice export ", arguments[i], NULL);
        const TsTestRun *run = ts_test_shell(folder, command);
        g_assert_cmpint(run->status, ==, 1);
        ts_assert_has_text(run->err, "would overwrite the input");
    }
    assert_prints(folder, "md5sum --quiet -c sums", "");
    assert_prints(folder,
                  "for picture in ctf/p.png ctf/p.png ctf/kernel/p.png ctf/kernel/p.png; do\n"
                  "  timeslice export ctf -o $picture 2>/dev/null; echo -n $?; done\n"
                  "timeslice export one -o one/p.png",
                  "0000");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/saving/mode", test_mode);
    g_test_add_func("/saving/links", test_links);
    g_test_add_func("/saving/failure-loses-nothing", test_failure_loses_nothing);
    g_test_add_func("/saving/cancel", test_cancel);
    g_test_add_func("/saving/export-to-streams", test_export_to_streams);
    g_test_add_func("/saving/export-spares-inputs", test_export_spares_inputs);
    return g_test_run();
}
