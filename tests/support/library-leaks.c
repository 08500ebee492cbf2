/* Both libraries leak when they give up on a damaged description of events. */

const char *__lsan_default_suppressions(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libtraceevent.so\nleak:babeltrace-plugin-ctf.so\n";
}
