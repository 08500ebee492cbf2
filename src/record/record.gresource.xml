<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/timeslice/record">
    <file compressed="true">recorder.bpf.o</file>
  </gresource>
</gresources>
