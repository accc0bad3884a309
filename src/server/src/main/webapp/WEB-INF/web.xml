<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_0.xsd"
         version="6.0">
  <display-name>Holdfast</display-name>
  <!-- No bean here lives in a request, session or conversation, so Weld need not set those up for each call. -->
  <context-param>
    <param-name>org.jboss.weld.context.mapping</param-name>
    <param-value>/none</param-value>
  </context-param>
  <error-page>
    <location>/error</location>
  </error-page>
</web-app>
