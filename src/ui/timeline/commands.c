#include "ui/timeline/commands.h"

#include "ui/timeline/navigation.h"
#include "ui/timeline/row-actions.h"
#include "view/stepping.h"

typedef struct {
    const char *name;
    const char *window_keys; /* as GtkShortcutTrigger parses them */
    const char *lane_keys;
    void (*run)(TsLaneArea *area);
    void (*move)(TsView *view, TsSide side);    /* in place of `run` */
    void (*step)(TsLaneArea *area, int amount); /* likewise */
    int amount;
    guint key_code; /* a key by its place, whatever the layout; X11 and Wayland number them alike */
} Command;

enum {
    CODE_W = 25,
    CODE_A = 38,
    CODE_S = 39,
    CODE_D = 40
};

/* The side buttons of a mouse. */
enum {
    BUTTON_BACK = 8,
    BUTTON_FORWARD = 9
};

static void mark(TsLaneArea *area)
{
    ts_navigate_mark(area);
}

static void mark_with_note(TsLaneArea *area)
{
    ts_timeline_edit_marker(area, ts_lane_area_side(area), ts_navigate_mark(area));
}

static void show_menu(TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const TsRow *row = ts_lane_area_focus_row(area);
    const int y = row ? ts_frame_top_of(&frame, row) + row->height : 0;
    ts_timeline_show_menu(area, frame.label_width / 2.0, CLAMP(y, 0, frame.height));
}

static const Command commands[] = {
    {"zoom-in", "plus|equal|KP_Add", .step = ts_navigate_zoom_step, 1, CODE_W},
    {"zoom-out", "minus|KP_Subtract", .step = ts_navigate_zoom_step, -1, CODE_S},
    {"pan-left", NULL, "Left", .step = ts_navigate_pan, -1, CODE_A},
    {"pan-right", NULL, "Right", .step = ts_navigate_pan, 1, CODE_D},
    {"fit", "f", .move = ts_view_fit},
    {"fit-all", "0|KP_0", .move = ts_view_show_all},
    {"clear", "Escape", .run = ts_navigate_clear},
    {"cursor-left", NULL, "<Control>Left", .step = ts_navigate_move_cursor, -1},
    {"cursor-right", NULL, "<Control>Right", .step = ts_navigate_move_cursor, 1},
    {"select-left", NULL, "<Shift>Left", .step = ts_navigate_extend_selection, -1},
    {"select-right", NULL, "<Shift>Right", .step = ts_navigate_extend_selection, 1},
    {"mark", "m", .run = mark},
    {"mark-with-note", "<Shift>m", .run = mark_with_note},
    {"previous-marker", "bracketleft", .step = ts_navigate_to_marker, -1},
    {"next-marker", "bracketright", .step = ts_navigate_to_marker, 1},
    {"back", "<Alt>Left|Back", .step = ts_navigate_retrace, -1},
    {"forward", "<Alt>Right|Forward", .step = ts_navigate_retrace, 1},
    {"waker", "b", .run = ts_navigate_to_waker},
    {"path", "c", .run = ts_navigate_to_path},
    {"signals", "u", .run = ts_rows_toggle_signals},
    {"next-run", "n", .step = ts_navigate_to_run, 1},
    {"previous-run", "<Shift>n", .step = ts_navigate_to_run, -1},
    {"previous-lane", NULL, "Up", .step = ts_rows_move_focus, -1},
    {"next-lane", NULL, "Down", .step = ts_rows_move_focus, 1},
    {"first-lane", NULL, "Home", .step = ts_rows_move_focus, -G_MAXINT},
    {"last-lane", NULL, "End", .step = ts_rows_move_focus, G_MAXINT},
    {"previous-page", NULL, "Page_Up", .step = ts_rows_move_focus_by_page, -1},
    {"next-page", NULL, "Page_Down", .step = ts_rows_move_focus_by_page, 1},
    {"activate", NULL, "Return|KP_Enter", ts_rows_activate},
    {"expand", NULL, "space", ts_rows_expand},
    {"pin", NULL, "p", ts_rows_pin},
    {"hide", NULL, "h|Delete", ts_rows_hide},
    {"move-up", NULL, "<Alt>Up", .step = ts_rows_move, -1},
    {"move-down", NULL, "<Alt>Down", .step = ts_rows_move, 1},
    {"shorter", NULL, "<Control>Up", .step = ts_rows_grow, -1},
    {"taller", NULL, "<Control>Down", .step = ts_rows_grow, 1},
    {"menu", NULL, "Menu|<Shift>F10", show_menu},
};

static gboolean run_command(const Command *command, TsLaneArea *area)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(area)) || !ts_lane_area_is_live(area))
        return FALSE;
    if (command->run)
        command->run(area);
    else if (command->move)
        command->move(ts_lane_area_view(area), ts_lane_area_side(area));
    else
        command->step(area, command->amount);
    return TRUE;
}

static void on_action(GSimpleAction *action, GVariant *parameter, gpointer timeline)
{
    run_command(g_object_get_data(G_OBJECT(action), "command"), ts_timeline_active_area(timeline));
}

/* A key in a pane acts on that pane, wherever the pointer rests. */
static gboolean on_lane_key(GtkWidget *area, GVariant *arguments, gpointer command)
{
    return run_command(command, TS_LANE_AREA(area));
}

static gboolean on_key_code(TsTimeline *timeline, guint key, guint code, GdkModifierType state)
{
    if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
        return GDK_EVENT_PROPAGATE;
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].key_code && commands[i].key_code == code)
            return run_command(&commands[i], ts_timeline_active_area(timeline));
    return GDK_EVENT_PROPAGATE;
}

static void on_side_button(TsTimeline *timeline, int n_press, double x, double y, GtkGestureSingle *gesture)
{
    const gboolean is_back = gtk_gesture_single_get_button(gesture) == BUTTON_BACK;
    gtk_widget_activate_action(GTK_WIDGET(timeline), is_back ? "timeline.back" : "timeline.forward", NULL);
}

static void add_shortcut(GtkEventController *controller, const char *keys, GtkShortcutAction *action)
{
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller),
                                         gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), action));
}

static void install_lane_keys(TsLaneArea *area)
{
    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        if (command->lane_keys)
            add_shortcut(shortcuts, command->lane_keys,
                         gtk_callback_action_new(on_lane_key, (gpointer)command, NULL));
    gtk_widget_add_controller(GTK_WIDGET(area), shortcuts);
}

void ts_commands_install(GtkWidget *window, TsTimeline *timeline)
{
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++) {
        g_autoptr(GSimpleAction) action = g_simple_action_new(command->name, NULL);
        g_autofree char *full_name = g_strconcat("timeline.", command->name, NULL);
        g_object_set_data(G_OBJECT(action), "command", (gpointer)command);
        g_signal_connect(action, "activate", G_CALLBACK(on_action), timeline);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
        if (command->window_keys)
            add_shortcut(shortcuts, command->window_keys, gtk_named_action_new(full_name));
    }
    gtk_widget_insert_action_group(window, "timeline", G_ACTION_GROUP(group));
    gtk_widget_add_controller(window, shortcuts);

    GtkEventController *codes = gtk_event_controller_key_new();
    g_signal_connect_swapped(codes, "key-pressed", G_CALLBACK(on_key_code), timeline);
    gtk_widget_add_controller(window, codes);

    for (guint button = BUTTON_BACK; button <= BUTTON_FORWARD; button++) {
        GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", button, "propagation-phase",
                                                 GTK_PHASE_CAPTURE, NULL);
        g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_side_button), timeline);
        gtk_widget_add_controller(window, click);
    }

    for (guint pane = 0; pane < TS_N_SIDES; pane++)
        install_lane_keys(ts_timeline_area(timeline, pane));
}
