<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE payara-web-app PUBLIC "-//Payara.fish//DTD Payara Server 4 Servlet 3.0//EN"
    "https://docs.payara.fish/schemas/payara-web-app_4.dtd">
<payara-web-app>
  <context-root>/</context-root>
  <!-- The WAR's libraries hold no beans, and scanning them is slow. -->
  <scanning-exclude>*</scanning-exclude>
</payara-web-app>
