#include "readers/ctf/ctf-graph.h"

#include "base/error.h"
#include "readers/ctf/folders.h"
#include "readers/progress.h"

#include <glib/gi18n.h>
#include <unistd.h>

enum {
    STATM_DATA_COLUMN = 5,
};

struct TsCtfGraph {
    bt_graph *graph;
    bt_self_component_sink *sink;
    GPtrArray *ports; /* the source owns the names */
    TsCtfGraphFunc func;
    gpointer data;
};

/* Kept until the process ends. */
static const bt_plugin *plugin;
static const bt_component_class_source *source_class;

gboolean ts_ctf_load_plugin(GError **error)
{
    bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
    if (!plugin && bt_plugin_find("ctf", BT_FALSE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) ==
                       BT_PLUGIN_FIND_STATUS_OK)
        source_class = bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
    bt_current_thread_clear_error();
    return source_class || ts_fail(error, TS_ERROR_INPUT, _("libbabeltrace2’s “ctf” plugin is not installed"));
}

char *ts_ctf_group_of(const char *folder)
{
    bt_value *parameters = bt_value_map_create();
    bt_value_map_insert_string_entry(parameters, "type", "directory");
    bt_value_map_insert_string_entry(parameters, "input", folder);
    bt_query_executor *query =
        bt_query_executor_create(bt_component_class_source_as_component_class_const(source_class),
                                 "babeltrace.support-info", parameters);
    const bt_value *answer = NULL;
    const bt_value *group = NULL;

    const gboolean is_answered = bt_query_executor_query(query, &answer) == BT_QUERY_EXECUTOR_QUERY_STATUS_OK;
    if (is_answered && bt_value_is_map(answer))
        group = bt_value_map_borrow_entry_value_const(answer, "group");
    bt_current_thread_clear_error();
    char *name = g_strdup(group && bt_value_is_string(group) ? bt_value_string_get(group)
                          : is_answered                      ? folder
                                                             : NULL);
    bt_value_put_ref(answer);
    bt_query_executor_put_ref(query);
    bt_value_put_ref(parameters);
    ts_progress_add(0);
    return name;
}

static bt_component_class_initialize_method_status initialize_sink(bt_self_component_sink *sink,
                                                                   bt_self_component_sink_configuration *unused,
                                                                   const bt_value *parameters, void *data)
{
    TsCtfGraph *graph = data;
    graph->sink = sink;
    bt_self_component_set_data(bt_self_component_sink_as_self_component(sink), graph);
    for (guint i = 0; i < graph->ports->len; i++)
        if (bt_self_component_sink_add_input_port(sink, graph->ports->pdata[i], NULL, NULL) !=
            BT_SELF_COMPONENT_ADD_PORT_STATUS_OK)
            return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static bt_component_class_sink_consume_method_status consume(bt_self_component_sink *sink)
{
    TsCtfGraph *graph = bt_self_component_get_data(bt_self_component_sink_as_self_component(sink));
    graph->func(graph, graph->data);
    return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
}

static const bt_component_source *add_source(TsCtfGraph *graph, char *const *folders, guint n_folders)
{
    const bt_component_source *source = NULL;
    bt_value *parameters = bt_value_map_create();
    bt_value *inputs;

    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    for (guint i = 0; i < n_folders; i++)
        bt_value_array_append_string_element(inputs, folders[i]);
    bt_graph_add_source_component(graph->graph, source_class, "source", parameters, BT_LOGGING_LEVEL_NONE,
                                  &source);
    bt_value_put_ref(parameters);
    return source;
}

static gboolean connect_sink(TsCtfGraph *graph, const bt_component_source *source)
{
    for (guint64 i = 0; i < bt_component_source_get_output_port_count(source); i++) {
        const bt_port_output *port = bt_component_source_borrow_output_port_by_index_const(source, i);
        g_ptr_array_add(graph->ports, (gpointer)bt_port_get_name(bt_port_output_as_port_const(port)));
    }
    ts_ctf_sort_names(graph->ports);

    const bt_component_sink *sink = NULL;
    bt_component_class_sink *sink_class = bt_component_class_sink_create("store", consume);
    bt_component_class_sink_set_initialize_method(sink_class, initialize_sink);
    bt_graph_add_sink_component_with_initialize_method_data(graph->graph, sink_class, "sink", NULL, graph,
                                                            BT_LOGGING_LEVEL_NONE, &sink);
    bt_component_class_sink_put_ref(sink_class);

    for (guint i = 0; sink && i < graph->ports->len; i++) {
        const char *name = graph->ports->pdata[i];
        if (bt_graph_connect_ports(graph->graph,
                                   bt_component_source_borrow_output_port_by_name_const(source, name),
                                   bt_component_sink_borrow_input_port_by_name_const(sink, name),
                                   NULL) != BT_GRAPH_CONNECT_PORTS_STATUS_OK)
            return FALSE;
    }
    return sink != NULL;
}

TsCtfGraph *ts_ctf_graph_new(char *const *folders, guint n_folders)
{
    g_autoptr(TsCtfGraph) graph = g_new0(TsCtfGraph, 1);
    /* CTF 2 needs version 1 of the protocol between components. */
    graph->graph = bt_graph_create(TS_READS_CTF_2 ? 1 : 0);
    graph->ports = g_ptr_array_new();

    const bt_component_source *source = add_source(graph, folders, n_folders);
    const gboolean is_ready = source && connect_sink(graph, source);
    bt_current_thread_clear_error();
    ts_progress_add(0);
    return is_ready ? g_steal_pointer(&graph) : NULL;
}

void ts_ctf_graph_free(TsCtfGraph *graph)
{
    bt_graph_put_ref(graph->graph);
    g_ptr_array_unref(graph->ports);
    g_free(graph);
}

const GPtrArray *ts_ctf_graph_ports(const TsCtfGraph *graph)
{
    return graph->ports;
}

void ts_ctf_graph_run(TsCtfGraph *graph, TsCtfGraphFunc func, gpointer data)
{
    graph->func = func;
    graph->data = data;
    if (graph->ports->len > 0)
        bt_graph_run_once(graph->graph);
    bt_current_thread_clear_error();
}

bt_message_iterator *ts_ctf_graph_open_port(TsCtfGraph *graph, const char *port)
{
    bt_self_component_port_input *input = bt_self_component_sink_borrow_input_port_by_name(graph->sink, port);
    bt_message_iterator *iterator = NULL;

    if (input)
        bt_message_iterator_create_from_sink_component(graph->sink, input, &iterator);
    bt_current_thread_clear_error();
    return iterator;
}

static void skim_ports(TsCtfGraph *graph, gpointer unused)
{
    for (guint port = 0; port < graph->ports->len; port++) {
        bt_message_iterator *iterator = ts_ctf_graph_open_port(graph, graph->ports->pdata[port]);
        bt_message_array_const messages;
        uint64_t n_messages;

        while (iterator && bt_message_iterator_next(iterator, &messages, &n_messages) ==
                               BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
            for (guint i = 0; i < n_messages; i++)
                bt_message_put_ref(messages[i]);
            ts_progress_add(0);
        }
        bt_current_thread_clear_error();
        bt_message_iterator_put_ref(iterator);
    }
}

void ts_ctf_graph_skim(TsCtfGraph *graph)
{
    ts_ctf_graph_run(graph, skim_ports, NULL);
}

struct rlimit ts_ctf_limit_memory(void)
{
    struct rlimit before = {RLIM_INFINITY, RLIM_INFINITY};
    g_autofree char *usage = NULL;

    if (getrlimit(RLIMIT_DATA, &before) != 0 || !g_file_get_contents("/proc/self/statm", &usage, NULL, NULL))
        return before;
    char *column = usage;
    guint64 n_pages = 0;
    for (guint i = 0; i <= STATM_DATA_COLUMN; i++)
        n_pages = g_ascii_strtoull(column, &column, 10);
    const rlim_t limit = n_pages * sysconf(_SC_PAGESIZE) + TS_CTF_MAX_DECODING_BYTES;
    setrlimit(RLIMIT_DATA, &(struct rlimit){MIN(limit, before.rlim_cur), before.rlim_max});
    return before;
}
