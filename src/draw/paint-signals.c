/* What the large lane of signals has below its curves: where its task ran, or who ran on its CPU. */
#include "draw/plot-notes.h"
#include "draw/task-colours.h"

#include <math.h>

static void mark_cpu(TsPlot *plot, TsColour colour, double cpu, guint column)
{
    const TsBand footer = ts_row_footer(plot->row);
    const TsBand line = ts_band_part(footer, (guint)cpu, plot->schedule->n_cpus);
    const double margin = line.bottom - line.top >= 6 ? 1 : 0;
    ts_boxes_add(&plot->boxes, colour, plot->columns->xs[column], plot->columns->xs[column + 1],
                 line.top + margin, MAX(line.bottom - margin, line.top + 1));
}

/* A line for each CPU. Where a pixel holds runs on many, it shows the lowest, the highest and the last. */
static void paint_placement(TsPlot *plot, const TsCounter *placement)
{
    const TsBand footer = ts_row_footer(plot->row);
    const guint n_cpus = plot->schedule->n_cpus;
    for (guint cpu = 0; footer.bottom - footer.top >= 6 * n_cpus && cpu < n_cpus; cpu++) {
        const TsBand line = ts_band_part(footer, cpu, n_cpus);
        const double middle = floor((line.top + line.bottom) / 2);
        ts_boxes_add(&plot->boxes, plot->theme->grid, 0, plot->boxes.width, middle, middle + 1);
    }
    ts_boxes_flush(&plot->boxes);
    const TsColour colour = ts_task_colour(plot->frame->view, plot->row->side, plot->row->owner.task);
    const TsCounterColumn *sums = plot->counter_sums;
    ts_counter_columns(placement, plot->columns->edges, plot->columns->n, plot->counter_sums);
    for (guint i = 0; i < plot->columns->n; i++) {
        if (isnan(sums[i].min))
            continue;
        ts_plot_note_task(plot, plot->row->owner.task, colour, 1);
        mark_cpu(plot, colour, sums[i].min, i);
        if (sums[i].max > sums[i].min)
            mark_cpu(plot, colour, sums[i].max, i);
        if (sums[i].last > sums[i].min && sums[i].last < sums[i].max)
            mark_cpu(plot, colour, sums[i].last, i);
    }
}

/* As the CPU's own row has them. */
static void paint_runs(TsPlot *plot)
{
    const TsRow *row = plot->row;
    const TsRow cpu_row = ts_footer_as_row(row);
    ts_boxes_end(&plot->boxes);
    cairo_save(plot->cr);
    cairo_translate(plot->cr, 0, ts_row_footer(row).top);
    ts_boxes_begin(&plot->boxes, plot->cr, plot->frame->label_width, ts_frame_plot_width(plot->frame));
    plot->row = &cpu_row;
    ts_plot_cpu(plot);
    ts_plot_paint_captions(plot);
    plot->row = row;
    ts_boxes_end(&plot->boxes);
    cairo_restore(plot->cr);
    ts_boxes_begin(&plot->boxes, plot->cr, plot->frame->label_width, ts_frame_plot_width(plot->frame));
}

void ts_plot_footer(TsPlot *plot)
{
    if (plot->row->lane->placement)
        paint_placement(plot, plot->row->lane->placement);
    else
        paint_runs(plot);
}
