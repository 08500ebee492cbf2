#include "record/invoker.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <unistd.h>

#define CANNOT_EXECUTE 126

typedef struct {
    uid_t user; /* 0 if nobody is behind root */
    gid_t group;
} Invoker;

void ts_surroundings_free(TsSurroundings *surroundings)
{
    g_free(surroundings->folder);
    g_strfreev(surroundings->environment);
    g_free(surroundings);
}

static gboolean read_id(const char *variable, guint64 *id)
{
    const char *text = g_getenv(variable);
    return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32 - 1, id, NULL);
}

static gboolean take_account(const struct passwd *account, Invoker *invoker)
{
    if (account)
        *invoker = (Invoker){.user = account->pw_uid, .group = account->pw_gid};
    return account != NULL;
}

static gboolean read_pkexec(Invoker *invoker)
{
    guint64 user;
    return read_id("PKEXEC_UID", &user) && take_account(getpwuid(user), invoker);
}

static gboolean read_doas(Invoker *invoker)
{
    return take_account(getpwnam(g_getenv("DOAS_USER")), invoker);
}

static gboolean read_sudo(Invoker *invoker)
{
    guint64 user;
    guint64 group;
    if (!read_id("SUDO_UID", &user) || !read_id("SUDO_GID", &group))
        return FALSE;
    *invoker = (Invoker){.user = user, .group = group};
    return TRUE;
}

/* One of these programs may have started another, so a mention of root does not end the search. A user who is
 * named but unknown is an error, since the command would otherwise run as root. */
static gboolean find_invoker(Invoker *invoker, GError **error)
{
    static const struct {
        const char *variable;
        gboolean (*read)(Invoker *invoker);
    } ways[] = {{"PKEXEC_UID", read_pkexec}, {"DOAS_USER", read_doas}, {"SUDO_UID", read_sudo}};
    *invoker = (Invoker){0};
    for (guint i = 0; i < G_N_ELEMENTS(ways) && geteuid() == 0 && invoker->user == 0; i++)
        if (g_getenv(ways[i].variable) && !ways[i].read(invoker))
            return ts_fail(error, TS_ERROR_INPUT, _("Cannot run the command as the user that %s names."),
                           ways[i].variable);
    return TRUE;
}

gboolean ts_invoker_used_pkexec(void)
{
    return g_getenv("PKEXEC_UID") != NULL;
}

void ts_invoker_give(int fd)
{
    Invoker invoker;
    if (find_invoker(&invoker, NULL) && invoker.user != 0 && fchown(fd, invoker.user, invoker.group) != 0)
        g_debug("The trace stays root's");
}

typedef struct {
    Invoker invoker;
    int n_groups;
    gid_t groups[NGROUPS_MAX];
    gboolean leads_session;
    const char *folder;     /* or NULL */
    TsText folder_is_amiss; /* the message */
} Setup;

/* Runs between fork and exec. The folder comes last, so that it is entered with the user's rights. */
static void set_up_child(gpointer data)
{
    const Setup *setup = data;
    if (setup->leads_session)
        setsid();
    if (setup->invoker.user != 0 && (setgroups(setup->n_groups, setup->groups) != 0 ||
                                     setgid(setup->invoker.group) != 0 || setuid(setup->invoker.user) != 0))
        _exit(CANNOT_EXECUTE);
    if (setup->folder && chdir(setup->folder) != 0) {
        G_GNUC_UNUSED const gssize written =
            write(STDERR_FILENO, setup->folder_is_amiss.bytes, setup->folder_is_amiss.length);
        _exit(CANNOT_EXECUTE);
    }
}

static void use_account(const struct passwd *account, Setup *setup, GSubprocessLauncher *launcher)
{
    setup->n_groups = G_N_ELEMENTS(setup->groups);
    getgrouplist(account->pw_name, setup->invoker.group, setup->groups, &setup->n_groups);
    g_subprocess_launcher_setenv(launcher, "HOME", account->pw_dir, TRUE);
    g_subprocess_launcher_setenv(launcher, "USER", account->pw_name, TRUE);
    g_subprocess_launcher_setenv(launcher, "LOGNAME", account->pw_name, TRUE);
}

GSubprocess *ts_invoker_spawn(const char *const *command, const TsSurroundings *surroundings, GError **error)
{
    g_autofree Setup *setup = g_new0(Setup, 1);
    if (!find_invoker(&setup->invoker, error))
        return NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_INHERIT |
        (surroundings ? G_SUBPROCESS_FLAGS_SEARCH_PATH_FROM_ENVP : G_SUBPROCESS_FLAGS_INHERIT_FDS));
    const struct passwd *account = setup->invoker.user != 0 ? getpwuid(setup->invoker.user) : NULL;
    if (account)
        use_account(account, setup, launcher);
    if (surroundings && surroundings->environment)
        g_subprocess_launcher_set_environ(launcher, surroundings->environment);
    setup->leads_session = surroundings != NULL;
    setup->folder = surroundings ? surroundings->folder : NULL;
    /* pkexec has moved to root's home. */
    if (!setup->folder && account && ts_invoker_used_pkexec())
        setup->folder = account->pw_dir;
    g_autofree char *message =
        g_strdup_printf(_("The command cannot enter the folder “%s”.\n"), setup->folder ? setup->folder : "");
    setup->folder_is_amiss = ts_text_of(message);
    g_subprocess_launcher_set_child_setup(launcher, set_up_child, setup, NULL);
    return g_subprocess_launcher_spawnv(launcher, command, error);
}

void ts_invoker_end(GSubprocess *command)
{
    const char *identifier = g_subprocess_get_identifier(command);
    const pid_t pid = identifier ? (pid_t)g_ascii_strtoll(identifier, NULL, 10) : 0;
    if (pid > 1 && getpgid(pid) == pid)
        killpg(pid, SIGTERM);
    else
        g_subprocess_send_signal(command, SIGTERM);
}
