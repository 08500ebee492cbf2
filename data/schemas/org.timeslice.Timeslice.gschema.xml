<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="timeslice">
  <schema id="org.timeslice.Timeslice" path="/org/timeslice/Timeslice/">
    <key name="recent-traces" type="aay">
      <default>[]</default>
      <summary>Paths of the traces and views used last, newest first</summary>
    </key>
    <key name="window-width" type="i">
      <default>1400</default>
      <summary>Window width</summary>
    </key>
    <key name="window-height" type="i">
      <default>900</default>
      <summary>Window height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="timeline-share" type="d">
      <range min="0" max="1"/>
      <default>0.61</default>
      <summary>The timeline’s share of the height that it divides with the tables</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="export-format" type="s">
      <choices>
        <choice value="png"/>
        <choice value="svg"/>
        <choice value="pdf"/>
      </choices>
      <default>'png'</default>
      <summary>The kind of picture to export</summary>
    </key>
    <key name="export-size" type="s">
      <choices>
        <choice value="pixels"/>
        <choice value="column"/>
        <choice value="two-columns"/>
        <choice value="slide"/>
      </choices>
      <default>'pixels'</default>
      <summary>The size of an exported picture</summary>
    </key>
    <key name="export-range" type="s">
      <choices>
        <choice value="window"/>
        <choice value="whole"/>
        <choice value="selection"/>
      </choices>
      <default>'window'</default>
      <summary>The time that an exported timeline shows</summary>
    </key>
    <key name="export-timeline-size" type="(ii)">
      <default>(1600, 0)</default>
      <summary>Width and height of an exported timeline in pixels; a height of 0 is as much as it needs</summary>
    </key>
    <key name="export-chart-size" type="(ii)">
      <default>(800, 0)</default>
      <summary>Width and height of an exported chart in pixels; a height of 0 is as much as it needs</summary>
    </key>
    <key name="export-scale" type="d">
      <default>1</default>
      <summary>The factor that enlarges a picture whose size is in pixels</summary>
    </key>
    <key name="export-dark" type="mb">
      <default>nothing</default>
      <summary>Whether exported pictures are dark, if they do not follow the window</summary>
    </key>
    <key name="export-content" type="(sss)">
      <default>('', '', '')</default>
      <summary>A checksum of the paths of the traces exported last, and the title and lanes chosen for them</summary>
    </key>
    <key name="record-machine" type="s">
      <choices>
        <choice value="here"/>
        <choice value="host"/>
      </choices>
      <default>'here'</default>
      <summary>Whether to record this machine or a host</summary>
    </key>
    <key name="record-host" type="s">
      <default>''</default>
      <summary>The host to record</summary>
    </key>
    <key name="record-until" type="s">
      <choices>
        <choice value="duration"/>
        <choice value="command"/>
        <choice value="stop"/>
        <choice value="trigger"/>
      </choices>
      <default>'duration'</default>
      <summary>What ends a recording</summary>
    </key>
    <key name="record-duration" type="s">
      <default>'5s'</default>
      <summary>The length of a recording</summary>
    </key>
    <key name="record-last" type="s">
      <default>'2s'</default>
      <summary>How much a flight recording keeps</summary>
    </key>
    <key name="record-wait" type="s">
      <default>'10ms'</default>
      <summary>The wait that stops a flight recording</summary>
    </key>
    <key name="record-comm" type="s">
      <default>''</default>
      <summary>The names of the tasks whose waits are watched</summary>
    </key>
    <key name="record-pids" type="s">
      <default>''</default>
      <summary>The ids of the tasks whose waits are watched</summary>
    </key>
    <key name="record-marker" type="s">
      <default>''</default>
      <summary>The marker that stops a flight recording</summary>
    </key>
    <key name="record-memory" type="s">
      <default>''</default>
      <summary>The MiB that a flight recording may take</summary>
    </key>
    <key name="record-command" type="s">
      <default>''</default>
      <summary>The command to record</summary>
    </key>
    <key name="record-working-folder" type="s">
      <default>''</default>
      <summary>The folder in which the recorded command runs</summary>
    </key>
    <key name="record-buffer" type="s">
      <default>''</default>
      <summary>The KiB of each CPU’s buffer</summary>
    </key>
    <key name="record-left-out" type="as">
      <default>[]</default>
      <summary>The groups of events that are not recorded</summary>
    </key>
    <key name="record-stacks" type="b">
      <default>false</default>
      <summary>Whether kernel stacks are recorded</summary>
    </key>
    <key name="record-folder" type="ay">
      <default>b''</default>
      <summary>The folder for recordings, if it is not the default</summary>
    </key>
    <key name="disabled-plugins" type="as">
      <default>[]</default>
      <summary>Names of the plugins that the window does not load</summary>
    </key>
  </schema>
</schemalist>
