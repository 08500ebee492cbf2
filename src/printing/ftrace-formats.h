/* What a trace.dat leaves in the store for printing, beside each class's format and the symbols. */
#pragma once

#define TS_BLOB_PRINTK_FORMATS "printk-formats" /* in the form of tracefs's printk_formats */
#define TS_PROPERTY_LONG_SIZE "long-size"       /* of the traced kernel: "4" or "8" */
