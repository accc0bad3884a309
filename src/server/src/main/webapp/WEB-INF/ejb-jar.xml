<?xml version="1.0" encoding="UTF-8"?>
<ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/ejb-jar_4_0.xsd"
         version="4.0">
  <!-- Outcomes rather than faults: the container is not to wrap or log them. -->
  <assembly-descriptor>
    <application-exception>
      <exception-class>dev.holdfast.protocol.ProblemException</exception-class>
    </application-exception>
    <application-exception>
      <exception-class>dev.holdfast.server.store.StoreException</exception-class>
    </application-exception>
  </assembly-descriptor>
</ejb-jar>
