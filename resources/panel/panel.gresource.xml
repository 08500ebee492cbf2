<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/timeslice/Timeslice/panel">
    <file>chart-view.ui</file>
    <file>events-page.ui</file>
    <file>export-dialog.ui</file>
    <file>overview-page.ui</file>
    <file>panel.ui</file>
    <file>preferences.ui</file>
    <file>report-page.ui</file>
    <file>result-view.ui</file>
    <file>table-view.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
