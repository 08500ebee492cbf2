#include "draw/legend.h"

#include "base/ordering.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

/* Of an entry's commonest colour, the area that another needs to be in its swatch. */
#define LEAST_SHARE 0.1

typedef struct {
    TsColour colour;
    double area;
} Patch;

typedef struct {
    TsLegendNote note; /* with the whole area */
    GArray *patches;
} Tally;

struct TsLegend {
    GHashTable *tallies; /* a set, by part, title, name and shape */
    GStringChunk *strings;
};

static guint hash_note(gconstpointer note)
{
    return g_str_hash(((const TsLegendNote *)note)->name);
}

static gint compare_groups(const TsLegendNote *first, const TsLegendNote *second)
{
    return first->part != second->part ? TS_COMPARE(first->part, second->part)
                                       : g_strcmp0(first->lane_title, second->lane_title);
}

static gboolean equal_notes(gconstpointer a, gconstpointer b)
{
    const TsLegendNote *first = a;
    const TsLegendNote *second = b;
    return compare_groups(first, second) == 0 && first->shape == second->shape &&
           g_str_equal(first->name, second->name);
}

static void free_tally(gpointer tally)
{
    g_array_unref(((Tally *)tally)->patches);
    g_free(tally);
}

static Tally *find_tally(TsLegend *legend, const TsLegendNote *note)
{
    Tally *tally = g_hash_table_lookup(legend->tallies, note);
    if (tally)
        return tally;
    tally = TS_NEW(Tally, .note = *note, .patches = TS_ARRAY_OF(Patch));
    tally->note.area = 0;
    tally->note.name = g_string_chunk_insert(legend->strings, note->name);
    tally->note.lane_title = note->lane_title ? g_string_chunk_insert(legend->strings, note->lane_title) : NULL;
    g_hash_table_add(legend->tallies, tally);
    return tally;
}

void ts_frame_note(const TsFrame *frame, const TsLegendNote *note)
{
    if (!frame->legend)
        return;
    Tally *tally = find_tally(frame->legend, note);
    tally->note.area += note->area;
    tally->note.rank = MAX(tally->note.rank, note->rank);
    TS_FOR_EACH (Patch, patch, tally->patches) {
        if (patch->colour == note->colour) {
            patch->area += note->area;
            return;
        }
    }
    g_array_append_val(tally->patches, ((Patch){note->colour, note->area}));
}

void ts_frame_note_mark(const TsFrame *frame, TsMark mark, TsColour colour)
{
    static const struct {
        const char *name;
        TsSwatchShape shape;
    } marks[] = {
        [TS_MARK_WAKING] = {N_("Woken, waiting"), TS_SHAPE_THICK_BAR},
        [TS_MARK_PREEMPTED] = {N_("Preempted"), TS_SHAPE_BAR},
        [TS_MARK_THROTTLED] = {N_("Throttled"), TS_SHAPE_HOLLOW},
        [TS_MARK_BLOCKED] = {N_("Uninterruptible"), TS_SHAPE_THIN_BAR},
        [TS_MARK_ASLEEP] = {N_("Asleep"), TS_SHAPE_THIN_LINE},
        [TS_MARK_UNKNOWN] = {N_("Unknown"), TS_SHAPE_HATCHED},
        [TS_MARK_FOREIGN] = {N_("Out of band"), TS_SHAPE_FOOT},
        [TS_MARK_INFERRED] = {N_("Fainter: inferred"), TS_SHAPE_BOX},
        [TS_MARK_MEMBERS] = {N_("Members running"), TS_SHAPE_BOX},
        [TS_MARK_PRIORITY] = {N_("Priority changed"), TS_SHAPE_TRIANGLE},
        [TS_MARK_OFF_SCALE] = {N_("Off the scale"), TS_SHAPE_CAP},
        [TS_MARK_WAKEUP] = {N_("Wake-up"), TS_SHAPE_ARROW},
        [TS_MARK_MIGRATION] = {N_("Migration"), TS_SHAPE_DASHED_ARROW},
        [TS_MARK_LINK] = {N_("IPI"), TS_SHAPE_ARROW},
        [TS_MARK_SELECTION] = {N_("Selected time"), TS_SHAPE_UPRIGHT_LINE},
        [TS_MARK_HIGHLIGHT] = {N_("Highlighted time"), TS_SHAPE_DASHED_UPRIGHT_LINE},
        [TS_MARK_MARKER] = {N_("Marker"), TS_SHAPE_UPRIGHT_LINE},
    };
    if (frame->legend)
        ts_frame_note(frame,
                      &(TsLegendNote){.part = mark <= TS_MARK_FOREIGN ? TS_LEGEND_STATES : TS_LEGEND_MARKS,
                                      .name = _(marks[mark].name),
                                      .shape = marks[mark].shape,
                                      .colour = colour,
                                      .area = 1,
                                      .rank = G_N_ELEMENTS(marks) - mark});
}

static gint compare_notes(gconstpointer a, gconstpointer b)
{
    const TsLegendNote *first = a;
    const TsLegendNote *second = b;
    if (compare_groups(first, second))
        return compare_groups(first, second);
    if (first->rank != second->rank)
        return TS_COMPARE(second->rank, first->rank);
    if (first->area != second->area)
        return TS_COMPARE(second->area, first->area);
    return g_str_equal(first->name, second->name) ? TS_COMPARE(first->shape, second->shape)
                                                  : strcmp(first->name, second->name);
}

static gint compare_areas(gconstpointer a, gconstpointer b)
{
    return TS_COMPARE(((const Patch *)b)->area, ((const Patch *)a)->area);
}

static TsLegendEntry make_entry(const Tally *tally)
{
    TsLegendEntry entry = {.name = ts_text_printable(tally->note.name), .swatch.shape = tally->note.shape};
    g_array_sort(tally->patches, compare_areas);
    const double least = g_array_index(tally->patches, Patch, 0).area * LEAST_SHARE;
    TS_FOR_EACH (const Patch, patch, tally->patches)
        if (entry.swatch.n_colours < TS_SWATCH_COLOURS && patch->area >= least)
            entry.swatch.colours[entry.swatch.n_colours++] = patch->colour;
    return entry;
}

static void clear_entry(gpointer entry)
{
    g_free(((TsLegendEntry *)entry)->name);
}

static void clear_group(gpointer data)
{
    TsLegendGroup *group = data;
    g_free(group->title);
    g_array_unref(group->entries);
}

/* Takes the tallies of one group from `*next` on. */
static TsLegendGroup make_group(const GList **next, guint most)
{
    const char *const titles[] = {[TS_LEGEND_TASKS] = _("Tasks"),
                                  [TS_LEGEND_STATES] = _("States"),
                                  [TS_LEGEND_PATH] = _("Critical path"),
                                  [TS_LEGEND_CURVES] = _("Curves"),
                                  [TS_LEGEND_MARKS] = _("Marks")};
    const TsLegendNote *first = (*next)->data;
    const gboolean is_limited = first->part == TS_LEGEND_TASKS || first->part == TS_LEGEND_LANE;
    const TsLegendGroup group = {ts_text_printable(first->lane_title ? first->lane_title : titles[first->part]),
                                 TS_ARRAY_OF(TsLegendEntry)};
    g_array_set_clear_func(group.entries, clear_entry);
    for (; *next && compare_groups(first, (*next)->data) == 0; *next = (*next)->next) {
        const TsLegendEntry entry = make_entry((*next)->data);
        g_array_append_val(group.entries, entry);
    }
    if (is_limited && group.entries->len > most + 1) {
        const guint n_more = group.entries->len - most;
        const TsLegendEntry rest = {.name =
                                        g_strdup_printf(ngettext("and %u more", "and %u more", n_more), n_more),
                                    .swatch.shape = TS_SHAPE_NONE};
        g_array_append_val(g_array_set_size(group.entries, most), rest);
    }
    return group;
}

GArray *ts_legend_collect(TsPainter *painter, const TsFrame *frames, guint n_frames, double scale, guint most)
{
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(hash_note, equal_notes, free_tally, NULL);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    TsLegend legend = {tallies, strings};
    cairo_surface_t *speck = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1, 1);
    cairo_t *cr = cairo_create(speck);
    cairo_scale(cr, scale, scale);
    for (guint i = 0; i < n_frames; i++) {
        TsFrame frame = frames[i];
        frame.legend = &legend;
        ts_paint_rows(painter, cr, &frame);
        ts_paint_overlay(painter, cr, &frame, NULL, TS_NO_ROW);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(speck);

    GArray *groups = TS_ARRAY_OF(TsLegendGroup);
    g_array_set_clear_func(groups, clear_group);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(tallies), compare_notes);
    for (const GList *next = sorted; next;) {
        const TsLegendGroup group = make_group(&next, most);
        g_array_append_val(groups, group);
    }
    return groups;
}
