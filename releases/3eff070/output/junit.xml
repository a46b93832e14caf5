<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="swaprace" tests="1" failures="0" errors="0" skipped="0">
  <testcase classname="swaprace" name="mkdir {root}/x">
    <system-out>mkdir {root}/x: GREEN, 1 audit flag
  AUDIT  b1ba2626  makes a destructive call on an absolute path (absolute-path, CWE-59) at mkdir, absolute
  Searched 1 call with 9 schedules; moves: symlink, restore, hardlink, squat, fifo, move-out; depth 2; reach contents; trusted: nothing.
</system-out>
  </testcase>
</testsuite>
