#include "printing/channel.h"

GIOStream *ts_print_channel_new(int fd, guint timeout_s)
{
    g_autoptr(GSocket) socket = g_socket_new_from_fd(fd, NULL);
    if (!socket)
        return NULL;
    g_socket_set_timeout(socket, timeout_s);
    return G_IO_STREAM(g_socket_connection_factory_create_connection(socket));
}

gboolean ts_print_channel_send(GIOStream *channel, GVariant *message)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(message);
    GOutputStream *out = g_io_stream_get_output_stream(channel);
    const guint64 size = g_variant_get_size(owned);

    return g_output_stream_write_all(out, &size, sizeof size, NULL, NULL, NULL) &&
           g_output_stream_write_all(out, g_variant_get_data(owned), size, NULL, NULL, NULL);
}

static gboolean receive_bytes(GIOStream *channel, void *bytes, gsize size)
{
    gsize received;
    return g_input_stream_read_all(g_io_stream_get_input_stream(channel), bytes, size, &received, NULL, NULL) &&
           received == size;
}

GVariant *ts_print_channel_receive(GIOStream *channel, const char *type)
{
    guint64 size;
    if (!receive_bytes(channel, &size, sizeof size) || size > G_MAXINT32)
        return NULL;
    g_autofree char *data = g_try_malloc(size + 1);
    if (!data || !receive_bytes(channel, data, size))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&data), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}
