#include "record/invoker.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#define CANNOT_EXECUTE 126

typedef struct {
    uid_t user;
    gid_t group;
} Invoker;

static gboolean read_id(const char *variable, guint64 *id)
{
    const char *text = g_getenv(variable);
    return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32 - 1, id, NULL);
}

static gboolean find_invoker(Invoker *invoker)
{
    guint64 user;
    guint64 group;
    if (geteuid() != 0 || !read_id("SUDO_UID", &user) || !read_id("SUDO_GID", &group))
        return FALSE;
    *invoker = (Invoker){user, group};
    return TRUE;
}

void ts_invoker_give(int fd)
{
    Invoker invoker;
    if (find_invoker(&invoker) && fchown(fd, invoker.user, invoker.group) != 0)
        g_debug("The trace stays root's");
}

typedef struct {
    Invoker invoker;
    int n_groups;
    gid_t groups[NGROUPS_MAX];
} Identity;

/* Runs between fork and exec. */
static void take_identity(gpointer data)
{
    const Identity *identity = data;
    if (setgroups(identity->n_groups, identity->groups) != 0 || setgid(identity->invoker.group) != 0 ||
        setuid(identity->invoker.user) != 0)
        _exit(CANNOT_EXECUTE);
}

GSubprocess *ts_invoker_spawn(const char *const *command, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS);
    g_autofree Identity *identity = g_new0(Identity, 1);
    if (find_invoker(&identity->invoker)) {
        g_subprocess_launcher_set_child_setup(launcher, take_identity, identity, NULL);
        const struct passwd *account = getpwuid(identity->invoker.user);
        if (account) {
            identity->n_groups = G_N_ELEMENTS(identity->groups);
            getgrouplist(account->pw_name, identity->invoker.group, identity->groups, &identity->n_groups);
            g_subprocess_launcher_setenv(launcher, "HOME", account->pw_dir, TRUE);
            g_subprocess_launcher_setenv(launcher, "USER", account->pw_name, TRUE);
            g_subprocess_launcher_setenv(launcher, "LOGNAME", account->pw_name, TRUE);
        }
    }
    return g_subprocess_launcher_spawnv(launcher, command, error);
}
