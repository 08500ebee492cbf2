/* libbabeltrace2 refuses a whole trace for one bad stream file. This makes a stand-in for the trace's folder,
 * with links to the good files and the whole packets of the others. The trace itself is never changed. */
#pragma once

#include "store/writer.h"

/* Whether the library opens the trace folder. Once it has crashed, the folder must also decode without a crash.
 */
gboolean ts_ctf_is_accepted(const char *folder);

/* Fills the new folder `copy` and warns of each loss. The ports whose end is missing join the set `cut_ports`.
 */
gboolean ts_ctf_repair(const char *folder, char *copy, TsStoreWriter *writer, GHashTable *cut_ports,
                       GError **error);
