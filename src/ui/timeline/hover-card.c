#include "ui/timeline/hover-card.h"

#define GAP 14
#define MAX_CHARACTERS 60

GtkWidget *ts_hover_card_new(void)
{
    GtkWidget *card =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                     "max-width-chars", MAX_CHARACTERS, "can-target", FALSE, NULL);
    gtk_widget_add_css_class(card, "hover-card");
    return card;
}

void ts_hover_card_set_text(GtkWidget *card, const char *text)
{
    /* Unlike hiding, this asks for no new layout, so it may happen during one. */
    gtk_widget_set_child_visible(card, text != NULL);
    if (!text || g_str_equal(text, gtk_label_get_text(GTK_LABEL(card))))
        return;
    PangoAttrList *attributes = pango_attr_list_new();
    PangoAttribute *heading = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
    heading->end_index = strcspn(text, "\n");
    pango_attr_list_insert(attributes, heading);
    gtk_label_set_text(GTK_LABEL(card), text);
    gtk_label_set_attributes(GTK_LABEL(card), attributes);
    pango_attr_list_unref(attributes);
}

static int place_beside(int point, int size, int room)
{
    return point + GAP + size <= room ? point + GAP : MAX(point - GAP - size, 0);
}

void ts_hover_card_place(GtkWidget *card, int x, int y, int parent_width, int parent_height)
{
    if (!gtk_widget_get_child_visible(card))
        return;
    GtkAllocation place;
    gtk_widget_measure(card, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &place.width, NULL, NULL);
    gtk_widget_measure(card, GTK_ORIENTATION_VERTICAL, place.width, NULL, &place.height, NULL, NULL);
    place.x = place_beside(x, place.width, parent_width);
    place.y = place_beside(y, place.height, parent_height);
    gtk_widget_size_allocate(card, &place, -1);
}
