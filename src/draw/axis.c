#include "draw/axis.h"

#include <math.h>

#define TICK_SPACING 26

/* From this height on, the ends keep clear of the row's edges, so that their labels can be centred on them. */
#define ROOMY 36

TsAxis ts_row_axis(const TsRow *row)
{
    TsBand band = ts_row_body(row);
    if (row->lane->kind == TS_LANE_CURVES) {
        const int margin = row->height >= ROOMY ? 4 : 1;
        band = (TsBand){band.top + (row->lane->cuts_spikes ? 1 : margin), band.bottom - margin};
    }
    const double span = (row->axis_max - row->axis_min) * (row->lane->cuts_spikes ? TS_AXIS_HEADROOM : 1);
    return (TsAxis){band, row->axis_min, (band.bottom - band.top) / span};
}

/* The scheduler's signals count to 1024, so they are halved. Other axes go by 1, 2 and 5. */
static double choose_step(const TsRow *row, double least)
{
    if (row->lane->unit == TS_UNIT_NUMBER && row->axis_min == 0 && fmod(row->axis_max, 256) == 0)
        return exp2(ceil(log2(least)));
    const double power = pow(10, floor(log10(least)));
    return power * (power >= least ? 1 : 2 * power >= least ? 2 : 5 * power >= least ? 5 : 10);
}

TsAxisTicks ts_row_axis_ticks(const TsRow *row)
{
    const double span = row->axis_max - row->axis_min;
    const double least = fmax(TICK_SPACING / ts_row_axis(row).pixels_per_unit, span / (TS_MOST_AXIS_TICKS - 3));
    TsAxisTicks ticks = {1, {row->axis_min}};
    /* Between two priorities there is no round one. */
    if (least > 0 && least < span && row->lane->unit != TS_UNIT_PRIORITY) {
        const gboolean is_whole =
            row->axis_min == floor(row->axis_min) && row->axis_max == floor(row->axis_max);
        const double step = choose_step(row, is_whole ? fmax(least, 1) : least);
        const double first = ceil((row->axis_min + least / 2) / step);
        for (int i = 0; ticks.n + 1 < TS_MOST_AXIS_TICKS && (first + i) * step <= row->axis_max - least / 2;
             i++)
            ticks.values[ticks.n++] = (first + i) * step;
    }
    ticks.values[ticks.n++] = row->axis_max;
    return ticks;
}
