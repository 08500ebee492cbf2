/* A trace's own file, mapped so that its records need not be copied before they are read. People record again
 * over a file that they have open, so whatever is worked out from a loan counts only once ts_loan_check() has
 * passed after it, or ts_loan_end() has. Until then the bytes may be anything, but reading them is safe. */
#pragma once

#include <gio/gio.h>

/* Tells that a file is still the same. Renaming or removing it changes nothing here. */
typedef struct {
    guint64 device;
    guint64 inode;
    guint64 size;
    gint64 modified_ns;
} TsFileStamp;

/* All zeros if the file cannot be asked. */
TsFileStamp ts_file_stamp(int fd);

/* Whether any later change is sure to change the stamp. A file system's clock may tick only every few seconds.
 */
gboolean ts_file_stamp_has_settled(TsFileStamp stamp);

/* Sets the error for a trace that was written to while it was read, and returns FALSE. */
gboolean ts_fail_as_changed(GError **error);

typedef struct TsLoan TsLoan;

/* Fails unless the file still has `stamp`. */
TsLoan *ts_loan_new(const char *path, TsFileStamp stamp, GError **error);
void ts_loan_free(TsLoan *loan);

/* They stay at this address when the loan ends. */
const guint8 *ts_loan_bytes(const TsLoan *loan);

/* Whether all that has been read so far was the file as it was lent. Quick and thread-safe. */
gboolean ts_loan_check(TsLoan *loan, GError **error);

/* Puts a copy in the file's place, so that nothing can change it any more. Other threads may read meanwhile. */
gboolean ts_loan_end(TsLoan *loan, GCancellable *cancellable, GError **error);
