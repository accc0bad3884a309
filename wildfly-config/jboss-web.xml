<?xml version="1.0" encoding="UTF-8"?>
<!-- Laid over the WAR's own descriptor by context-root.cli. -->
<jboss-web>
  <context-root>${env.HOLDFAST_CONTEXT_ROOT}</context-root>
</jboss-web>
