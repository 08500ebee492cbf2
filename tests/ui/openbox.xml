<?xml version="1.0" encoding="UTF-8"?>
<!-- No bindings: a window manager that grabs the mouse lets keys overtake clicks. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard/>
  <mouse/>
</openbox_config>
