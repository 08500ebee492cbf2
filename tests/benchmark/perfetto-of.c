/* perfetto-of MILLIONS [deflate] > FILE: a Perfetto trace of that many million events on eight CPUs, laid out
 * as traced does it. Switches and wakings are compact, and the other events are typed. It is the same every
 * time. */
#include <glib.h>
#include <stdio.h>
#include <zlib.h>

enum {
    N_CPUS = 8,
    TASKS_PER_CPU = 25,
    FIRST_PID = 1000,
    PRIORITY = 120,
    FTRACE_SEQUENCE = 2,
    DRAIN_PERIOD_NS = 250 * 1000 * 1000,
    BUNDLE_EVENTS = 2500, /* about what the 32 pages hold that traced parses at once */
    DEFLATED_RUN_BYTES = 1 << 20,
    LENGTH_PREFIXED = 2,
};

/* The numbers are those of src/readers/perfetto/messages.proto. */
typedef enum {
    SWITCH_TIME = 1,
    SWITCH_STATE,
    SWITCH_PID,
    SWITCH_PRIO,
    COMMS,
    SWITCH_COMM,
    WAKING_TIME,
    WAKING_PID,
    WAKING_CPU,
    WAKING_PRIO,
    WAKING_COMM,
    WAKING_FLAGS,
    N_COLUMNS,
} Column;

typedef enum {
    CPU_FREQUENCY = 11,
    CPU_IDLE = 13,
    SOFTIRQ_ENTRY = 24,
    SOFTIRQ_EXIT = 25,
    IRQ_HANDLER_ENTRY = 36,
    IRQ_HANDLER_EXIT = 37,
} Payload;

typedef struct {
    guint number;
    guint64 time;
    guint task; /* from 1 to TASKS_PER_CPU, or 0 while it idles */
} Cpu;

typedef struct {
    GRand *random;
    gboolean deflates;
    GString *packets; /* that are not yet written */
    GString *bundle;
    GString *columns[N_COLUMNS];
    GString *event;
    GString *payload;
    guint64 switch_time; /* of the last in this bundle */
    guint64 waking_time;
    guint64 n_events;
} Recording;

static void put_varint(GString *out, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

static void put_number(GString *out, guint field, guint64 number)
{
    put_varint(out, field << 3);
    put_varint(out, number);
}

static void put_bytes(GString *out, guint field, const char *bytes, gsize length)
{
    put_varint(out, field << 3 | LENGTH_PREFIXED);
    put_varint(out, length);
    g_string_append_len(out, bytes, length);
}

/* Empties `message`. */
static void put_message(GString *out, guint field, GString *message)
{
    put_bytes(out, field, message->str, message->len);
    g_string_truncate(message, 0);
}

static guint pid_of(const Cpu *cpu, guint task)
{
    return task ? FIRST_PID + cpu->number * TASKS_PER_CPU + task : 0;
}

static guint64 pass_time(const Recording *self, Cpu *cpu, gint32 most_ns)
{
    return cpu->time += g_rand_int_range(self->random, 200, most_ns);
}

/* Takes the payload that has been put together. */
static void add_event(Recording *self, Cpu *cpu, Payload payload)
{
    put_number(self->event, 1, pass_time(self, cpu, 5000));
    put_number(self->event, 2, pid_of(cpu, cpu->task));
    put_message(self->event, payload, self->payload);
    put_message(self->bundle, 2, self->event);
    self->n_events++;
}

static void add_pair(Recording *self, Cpu *cpu, Payload payload, guint first, guint second)
{
    put_number(self->payload, 1, first);
    put_number(self->payload, 2, second);
    add_event(self, cpu, payload);
}

static void add_interrupt(Recording *self, Cpu *cpu)
{
    const guint irq = 30 + cpu->number;
    const guint net_rx = 3;
    put_number(self->payload, 1, irq);
    put_bytes(self->payload, 2, "eth0", strlen("eth0"));
    add_event(self, cpu, IRQ_HANDLER_ENTRY);
    add_pair(self, cpu, IRQ_HANDLER_EXIT, irq, TRUE);
    for (Payload payload = SOFTIRQ_ENTRY; payload <= SOFTIRQ_EXIT; payload++) {
        put_number(self->payload, 1, net_rx);
        add_event(self, cpu, payload);
    }
}

static void add_waking(Recording *self, Cpu *cpu, guint task)
{
    put_varint(self->columns[WAKING_TIME], pass_time(self, cpu, 5000) - self->waking_time);
    put_varint(self->columns[WAKING_PID], pid_of(cpu, task));
    put_varint(self->columns[WAKING_CPU], cpu->number);
    put_varint(self->columns[WAKING_PRIO], PRIORITY);
    put_varint(self->columns[WAKING_COMM], task);
    put_varint(self->columns[WAKING_FLAGS], 1);
    self->waking_time = cpu->time;
    self->n_events++;
}

static void add_switch(Recording *self, Cpu *cpu, guint task)
{
    put_varint(self->columns[SWITCH_TIME], pass_time(self, cpu, 20000) - self->switch_time);
    put_varint(self->columns[SWITCH_STATE], cpu->task != 0);
    put_varint(self->columns[SWITCH_PID], pid_of(cpu, task));
    put_varint(self->columns[SWITCH_PRIO], PRIORITY);
    put_varint(self->columns[SWITCH_COMM], task);
    self->switch_time = cpu->time;
    self->n_events++;
    cpu->task = task;
}

/* The CPU works or idles for a while, and then runs another task or none. */
static void add_turn(Recording *self, Cpu *cpu)
{
    const gboolean is_idle = cpu->task == 0;
    pass_time(self, cpu, 150000);
    if (is_idle)
        add_pair(self, cpu, CPU_IDLE, G_MAXUINT32, cpu->number);
    if (is_idle || g_rand_int_range(self->random, 0, 10) == 0)
        add_interrupt(self, cpu);
    if (g_rand_int_range(self->random, 0, 100) == 0)
        add_pair(self, cpu, CPU_FREQUENCY, g_rand_int_range(self->random, 8, 30) * 100000, cpu->number);
    if (!is_idle && g_rand_int_range(self->random, 0, 5) == 0) {
        add_switch(self, cpu, 0);
        add_pair(self, cpu, CPU_IDLE, 1, cpu->number);
        return;
    }
    const guint next = (cpu->task + g_rand_int_range(self->random, 0, TASKS_PER_CPU - 1)) % TASKS_PER_CPU + 1;
    add_waking(self, cpu, next);
    add_switch(self, cpu, next);
}

static void write_packets(const Recording *self)
{
    if (self->deflates) {
        uLongf length = compressBound(self->packets->len);
        g_autofree char *deflated = g_malloc(length);
        g_autoptr(GString) packet = g_string_new(NULL);
        compress((guint8 *)deflated, &length, (const guint8 *)self->packets->str, self->packets->len);
        put_bytes(packet, 50, deflated, length);
        put_message(g_string_truncate(self->packets, 0), 1, packet);
    }
    fwrite(self->packets->str, 1, self->packets->len, stdout);
    g_string_truncate(self->packets, 0);
}

static void add_bundle(Recording *self, Cpu *cpu, guint64 end_time)
{
    g_autoptr(GString) compact = g_string_new(NULL);
    g_autoptr(GString) packet = g_string_new(NULL);

    self->switch_time = self->waking_time = 0;
    put_number(self->bundle, 1, cpu->number);
    for (const guint64 full = self->n_events + BUNDLE_EVENTS; self->n_events < full && cpu->time < end_time;)
        add_turn(self, cpu);
    for (guint task = 0; task <= TASKS_PER_CPU; task++) {
        g_autofree char *comm = g_strdup_printf(task ? "worker-%u" : "swapper/%u", task ? task : cpu->number);
        put_bytes(compact, COMMS, comm, strlen(comm));
    }
    for (Column column = SWITCH_TIME; column < N_COLUMNS; column++)
        if (self->columns[column]->len)
            put_message(compact, column, self->columns[column]);
    put_message(self->bundle, 4, compact);
    put_message(packet, 1, self->bundle);
    put_number(packet, 10, FTRACE_SEQUENCE);
    put_message(self->packets, 1, packet);
    if (self->packets->len >= DEFLATED_RUN_BYTES)
        write_packets(self);
}

static void record(Recording *self, guint64 n_events)
{
    const guint64 start = 100 * (guint64)DRAIN_PERIOD_NS;
    Cpu cpus[N_CPUS];
    for (guint i = 0; i < N_CPUS; i++)
        cpus[i] = (Cpu){.number = i, .time = start};
    for (guint64 drain = start + DRAIN_PERIOD_NS; self->n_events < n_events; drain += DRAIN_PERIOD_NS)
        for (Cpu *cpu = cpus; cpu < cpus + N_CPUS; cpu++)
            while (cpu->time < drain)
                add_bundle(self, cpu, drain);
    write_packets(self);
}

int main(int argc, char **argv)
{
    const double millions = argc > 1 ? g_ascii_strtod(argv[1], NULL) : 0;
    if (!(millions > 0) || argc > 3 || (argc == 3 && !g_str_equal(argv[2], "deflate"))) {
        g_printerr("Usage: perfetto-of MILLIONS [deflate] > FILE\n");
        return 2;
    }
    static Recording self;
    self = (Recording){.random = g_rand_new_with_seed(1),
                       .deflates = argc == 3,
                       .packets = g_string_new(NULL),
                       .bundle = g_string_new(NULL),
                       .event = g_string_new(NULL),
                       .payload = g_string_new(NULL)};
    for (Column column = SWITCH_TIME; column < N_COLUMNS; column++)
        self.columns[column] = g_string_new(NULL);
    record(&self, (guint64)(millions * 1e6));
    return fflush(stdout) != 0 || ferror(stdout);
}
