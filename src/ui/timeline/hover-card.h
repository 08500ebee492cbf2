/* The details of what is under the pointer. Unlike a tooltip it comes at once and follows the pointer. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *ts_hover_card_new(void);

/* Plain text whose first line is the heading; NULL hides the card. */
void ts_hover_card_set_text(GtkWidget *card, const char *text);

/* Allocates it beside a point and inside its parent. */
void ts_hover_card_place(GtkWidget *card, int x, int y, int parent_width, int parent_height);
