/* Requests that pass through several tasks, of which seven are slow for seven reasons: chain FAST_DISK
 * SLOW_DISK
 *
 *   client -pipe-> front -a mutex shared with janitor, then TCP-> backend -fork-> helper -read-> a disk, and
 * back
 *
 * The client marks each request as a slice that is named after its cause. It needs four CPUs. */
#include "spin.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glib.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define DELAY_US 20000
#define USUAL_WORK_US 200
#define BLOCK_SIZE 4096

typedef enum {
    ORDINARY,
    HOLDER_SLEEPS,
    HOLDER_IS_PREEMPTED,
    BACKEND_COMPUTES,
    HELPER_COMPUTES,
    DISK_IS_SLOW,
    BACKEND_IS_QUEUED,
    ACK_IS_DELAYED,
    N_CAUSES,
} Cause;

static const char *const cause_names[N_CAUSES] = {
    "ordinary",        "holder sleeps", "holder is preempted", "backend computes",
    "helper computes", "disk is slow",  "backend is queued",   "ack is delayed",
};

enum {
    CLIENT_CPU,
    FRONT_CPU,
    BACKEND_CPU,
    JANITOR_CPU
};

static _Atomic Cause cause;
static int to_front[2], to_client[2], listener, fast_disk, slow_disk;
static struct sockaddr_in address;
static pthread_mutex_t mutex;
static sem_t janitor_starts, janitor_holds, indexer_starts;

static void pin(pthread_t thread, int cpu)
{
    cpu_set_t cpus = {0};
    CPU_SET(cpu, &cpus);
    g_assert_cmpint(pthread_setaffinity_np(thread, sizeof cpus, &cpus), ==, 0);
}

static void become(const char *name, int cpu, int fifo_priority)
{
    prctl(PR_SET_NAME, name);
    pin(pthread_self(), cpu);
    if (fifo_priority)
        g_assert_no_errno(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){fifo_priority}));
}

static void compute(gint64 microseconds)
{
    for (const gint64 end = g_get_monotonic_time() + microseconds; g_get_monotonic_time() < end;)
        spin_a_little();
}

static void send_bytes(int fd, gsize count)
{
    g_assert_cmpint(write(fd, "..", count), ==, count);
}

static void receive_byte(int fd)
{
    char byte;
    g_assert_cmpint(read(fd, &byte, 1), ==, 1);
}

static void set_no_delay(int socket, int is_on)
{
    g_assert_no_errno(setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &is_on, sizeof is_on));
}

static void *janitor(void *unused)
{
    become("janitor", JANITOR_CPU, 0);
    while (sem_wait(&janitor_starts) == 0) {
        pthread_mutex_lock(&mutex);
        sem_post(&janitor_holds);
        compute(10 * USUAL_WORK_US);
        if (cause == HOLDER_SLEEPS)
            g_usleep(DELAY_US);
        else
            sem_post(&indexer_starts);
        compute(USUAL_WORK_US);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void *indexer(void *unused)
{
    become("indexer", JANITOR_CPU, 50);
    while (sem_wait(&indexer_starts) == 0)
        compute(DELAY_US);
    return NULL;
}

static void *front(void *unused)
{
    become("front", FRONT_CPU, 10);
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    g_assert_no_errno(connect(connection, (struct sockaddr *)&address, sizeof address));
    for (;;) {
        receive_byte(to_front[0]);
        pthread_mutex_lock(&mutex);
        compute(USUAL_WORK_US);
        pthread_mutex_unlock(&mutex);
        /* Nagle's algorithm holds a second piece back until the first is acknowledged. */
        set_no_delay(connection, cause != ACK_IS_DELAYED);
        send_bytes(connection, cause == ACK_IS_DELAYED ? 1 : 2);
        if (cause == ACK_IS_DELAYED)
            send_bytes(connection, 1);
        receive_byte(connection);
        send_bytes(to_client[1], 1);
    }
    return NULL;
}

static int help(void)
{
    static _Alignas(BLOCK_SIZE) char block[BLOCK_SIZE];
    prctl(PR_SET_NAME, "helper");
    compute(cause == HELPER_COMPUTES ? DELAY_US : USUAL_WORK_US);
    return pread(cause == DISK_IS_SLOW ? slow_disk : fast_disk, block, sizeof block, 0) != sizeof block;
}

static void *backend(void *unused)
{
    become("backend", BACKEND_CPU, 0);
    const int connection = accept(listener, NULL, NULL);
    set_no_delay(connection, TRUE);
    for (char request[2]; recv(connection, request, sizeof request, MSG_WAITALL) == sizeof request;) {
        compute(cause == BACKEND_COMPUTES ? DELAY_US : USUAL_WORK_US);
        if (fork() == 0)
            _exit(help());
        int status;
        g_assert_true(wait(&status) > 0 && status == 0);
        send_bytes(connection, 1);
    }
    return NULL;
}

static void request(int marker, pthread_t indexer_thread, Cause planted)
{
    cause = planted;
    pin(indexer_thread, cause == BACKEND_IS_QUEUED ? BACKEND_CPU : JANITOR_CPU);
    if (cause == HOLDER_SLEEPS || cause == HOLDER_IS_PREEMPTED) {
        sem_post(&janitor_starts);
        sem_wait(&janitor_holds);
    } else if (cause == BACKEND_IS_QUEUED) {
        sem_post(&indexer_starts);
        g_usleep(USUAL_WORK_US);
    }
    dprintf(marker, "B|%d|%s", getpid(), cause_names[cause]);
    send_bytes(to_front[1], 1);
    receive_byte(to_client[0]);
    const struct iovec parts[] = {{"E", 1}, {"answered", 8}};
    g_assert_no_errno(writev(marker, parts, G_N_ELEMENTS(parts)));
    g_usleep(3000);
}

static void connect_tasks(void)
{
    g_assert_no_errno(pipe(to_front));
    g_assert_no_errno(pipe(to_client));
    listener = socket(AF_INET, SOCK_STREAM, 0);
    address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    g_assert_no_errno(bind(listener, (struct sockaddr *)&address, sizeof address));
    g_assert_no_errno(listen(listener, 1));
    g_assert_no_errno(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}));

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(&mutex, &attributes);
    sem_init(&janitor_starts, 0, 0);
    sem_init(&janitor_holds, 0, 0);
    sem_init(&indexer_starts, 0, 0);
}

static pthread_t start(void *(*task)(void *))
{
    pthread_t thread;
    g_assert_cmpint(pthread_create(&thread, NULL, task, NULL), ==, 0);
    return thread;
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 3);
    const int marker = open("/sys/kernel/tracing/trace_marker", O_WRONLY);
    fast_disk = open(argv[1], O_RDONLY | O_DIRECT);
    slow_disk = open(argv[2], O_RDONLY | O_DIRECT);
    g_assert_true(marker >= 0 && fast_disk >= 0 && slow_disk >= 0);
    connect_tasks();
    start(janitor);
    start(front);
    start(backend);
    const pthread_t indexer_thread = start(indexer);
    become("client", CLIENT_CPU, 0);
    g_usleep(DELAY_US);
    for (Cause planted = ORDINARY + 1; planted < N_CAUSES; planted++) {
        for (int i = 0; i < 3; i++)
            request(marker, indexer_thread, ORDINARY);
        request(marker, indexer_thread, planted);
    }
    return EXIT_SUCCESS;
}
