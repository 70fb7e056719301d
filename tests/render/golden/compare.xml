<?xml version="1.0"?>
<testsuites name="benched" tests="6" failures="1" errors="0" skipped="2">
  <testsuite name="benched" tests="6" failures="1" errors="0" skipped="2">
    <testcase classname="bench" name="bench::BM_slower/8 (median)">
      <failure message="regressed, +30.0%, +29.3% to +30.7%, fails 5%, 100 ns to 130 ns">regressed, +30.0%, +29.3% to +30.7%, fails 5%, 100 ns to 130 ns</failure>
    </testcase>
    <testcase classname="bench" name="bench::BM_intended (median)">
      <system-out>regressed, +50.0%, +49.2% to +50.8%, accepted, 100 ns to 150 ns</system-out>
    </testcase>
    <testcase classname="bench" name="bench::BM_same&lt;a|b> (median)">
      <system-out>unchanged, 0.0%, -0.6% to +0.6%, 2.00 ms to 2.00 ms</system-out>
    </testcase>
    <testcase classname="bench" name="bench::BM_faster (median)">
      <system-out>improved, -50.0%, -50.3% to -49.7%, 5.00 µs to 2.50 µs</system-out>
    </testcase>
    <testcase classname="bench" name="bench::BM_new (median)">
      <skipped message="added">added</skipped>
    </testcase>
    <testcase classname="bench" name="bench::BM_gone (median)">
      <skipped message="removed">removed</skipped>
    </testcase>
  </testsuite>
</testsuites>
