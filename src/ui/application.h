/* The program: its options, style, keys and one window. */
#pragma once

#include <adwaita.h>

#define TS_TYPE_APPLICATION (ts_application_get_type())
G_DECLARE_FINAL_TYPE(TsApplication, ts_application, TS, APPLICATION, AdwApplication)

TsApplication *ts_application_new(void);
