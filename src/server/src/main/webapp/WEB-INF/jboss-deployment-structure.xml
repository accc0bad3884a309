<?xml version="1.0" encoding="UTF-8"?>
<jboss-deployment-structure>
  <deployment>
    <!-- The WAR verifies bearer tokens with its own copy of SmallRye JWT. -->
    <exclude-subsystems>
      <subsystem name="microprofile-jwt-smallrye"/>
    </exclude-subsystems>
  </deployment>
</jboss-deployment-structure>
