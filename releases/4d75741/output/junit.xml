<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="swaprace" tests="1" failures="0" errors="0" skipped="0">
  <properties>
    <property name="date" value="2026-12-31 02:10:19 UTC"/>
    <property name="commit" value="none: it did not run in a git checkout"/>
    <property name="command" value="swaprace check --out output --reach contents -- mkdir '{root}/x'"/>
  </properties>
  <testcase classname="swaprace" time="0" name="mkdir {root}/x">
    <system-out>mkdir {root}/x: GREEN, 1 audit flag
  1 audit flag that no finding proves; --verbose lists them.
  Searched 1 call with 3 schedules. The attacker could change anything inside the root.
  Not covered: an attacker who can replace the root itself, or a directory above it; code that needs other files than the fixture's. The report lists the rest.
</system-out>
  </testcase>
</testsuite>
