<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="timeslice">
  <schema id="org.timeslice.Timeslice" path="/org/timeslice/Timeslice/">
    <key name="recent-traces" type="aay">
      <default>[]</default>
      <summary>Paths of the traces opened last, newest first</summary>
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
    <key name="disabled-plugins" type="as">
      <default>[]</default>
      <summary>Names of the plugins that the window does not load</summary>
    </key>
  </schema>
</schemalist>
