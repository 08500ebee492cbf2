<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-trace-cmd">
    <comment>trace-cmd trace</comment>
    <magic priority="60"><match type="string" offset="0" value="\x17\x08\x44tracing"/></magic>
    <glob pattern="trace.dat"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <glob pattern="*.perfetto-trace"/>
    <glob pattern="*.pftrace"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <magic priority="60"><match type="string" offset="0" value="PERFILE2"/></magic>
    <glob pattern="perf.data"/>
  </mime-type>
  <mime-type type="text/x-ftrace">
    <comment>ftrace text</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="60"><match type="string" offset="0" value="# tracer: "/></magic>
  </mime-type>
  <mime-type type="application/x-timeslice-view">
    <comment>Timeslice view</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.timeslice"/>
  </mime-type>
</mime-info>
