#include "ui/spare-room.h"

static void measure(GtkWidget *bin, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline)
{
    gtk_widget_measure(adw_bin_get_child(ADW_BIN(bin)), orientation, -1, minimum, natural, NULL, NULL);
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        *minimum = 0;
}

static void allocate(GtkWidget *bin, int width, int height, int baseline)
{
    GtkWidget *child = adw_bin_get_child(ADW_BIN(bin));
    int needed;
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL, NULL, NULL);
    gtk_widget_set_child_visible(child, width >= needed);
    if (width >= needed)
        gtk_widget_allocate(child, width, height, baseline, NULL);
}

void ts_show_in_spare_room(AdwBin *bin)
{
    gtk_widget_set_layout_manager(GTK_WIDGET(bin), gtk_custom_layout_new(NULL, measure, allocate));
}
