/* Which CTF trace folders make up one recording: a kernel trace, in all its rotated chunks or snapshots, and
 * the user-space traces that go with it. */
#pragma once

#include "readers/trace-search.h"

/* Adds to `traces` a TsFoundTrace for each recording among `folders`, which lie under one top. */
void ts_ctf_add_recordings(const GPtrArray *folders, GPtrArray *traces);

/* Whether a file or folder that cannot be read may be a part of the recording. */
gboolean ts_ctf_may_belong(const TsFoundTrace *recording, const char *path);
