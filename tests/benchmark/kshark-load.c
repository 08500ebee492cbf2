/* kshark-load TRACE.DAT: prints how many seconds KernelShark's kshark_load_entries() takes, and nothing around
 * it. */
#include <libkshark.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    struct kshark_context *context = NULL;
    const int stream = argc == 2 && kshark_instance(&context) ? kshark_open(context, argv[1]) : -1;
    if (stream < 0) {
        fputs("Usage: kshark-load TRACE.DAT\n", stderr);
        return EXIT_FAILURE;
    }

    struct kshark_entry **entries = NULL;
    const double start = now();
    const ssize_t n_entries = kshark_load_entries(context, stream, &entries);
    printf("%.6f\n", now() - start);
    return n_entries > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
