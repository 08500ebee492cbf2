<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/timeslice/Timeslice">
    <file>compare-bar.ui</file>
    <file>details-pane.ui</file>
    <file>lane-search.ui</file>
    <file>lanes-sidebar.ui</file>
    <file>loading-page.ui</file>
    <file>marker-editor.ui</file>
    <file>panel/chart-view.ui</file>
    <file>panel/events-page.ui</file>
    <file>panel/export-dialog.ui</file>
    <file>panel/lane-picker.ui</file>
    <file>panel/overview-page.ui</file>
    <file>panel/panel.ui</file>
    <file>panel/pick-list.ui</file>
    <file>panel/preferences.ui</file>
    <file>panel/report-page.ui</file>
    <file>panel/result-view.ui</file>
    <file>panel/table-view.ui</file>
    <file>record/record-dialog.ui</file>
    <file>record/record-form.ui</file>
    <file>record/recording-bar.ui</file>
    <file>run-list.ui</file>
    <file>runs-dialog.ui</file>
    <file>start-page.ui</file>
    <file>style.css</file>
    <file>warning-bar.ui</file>
    <file>window.ui</file>
    <file alias="gtk/help-overlay.ui">help-overlay.ui</file>
  </gresource>
  <gresource prefix="/org/timeslice/Timeslice/icons/scalable/actions">
    <file alias="timeslice-details-symbolic.svg">icons/timeslice-details-symbolic.svg</file>
    <file alias="timeslice-fit-symbolic.svg">icons/timeslice-fit-symbolic.svg</file>
    <file alias="timeslice-interleaved-symbolic.svg">icons/timeslice-interleaved-symbolic.svg</file>
    <file alias="timeslice-panel-symbolic.svg">icons/timeslice-panel-symbolic.svg</file>
    <file alias="timeslice-side-by-side-symbolic.svg">icons/timeslice-side-by-side-symbolic.svg</file>
    <file alias="timeslice-stacked-symbolic.svg">icons/timeslice-stacked-symbolic.svg</file>
    <file alias="timeslice-swap-symbolic.svg">icons/timeslice-swap-symbolic.svg</file>
  </gresource>
  <gresource prefix="/org/timeslice/Timeslice/icons/scalable/apps">
    <file alias="org.timeslice.Timeslice.svg">../data/icons/org.timeslice.Timeslice.svg</file>
  </gresource>
</gresources>
