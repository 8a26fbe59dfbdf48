# The two no-leak properties, with a million programs between them.

check() {
  local tries=500000
  if $quick; then tries=2000; fi
  prepare defcon-core
  "${jdk}java" -XX:+UseParallelGC -Djqwik.tries.default=$tries -Djqwik.reporting.onlyfailures=false \
    -cp "$(classpath defcon-core)" org.junit.platform.console.ConsoleLauncher execute \
    --disable-banner --fail-if-no-tests --select-class io.defcon.leaks.NoLeakTest >"$out/leaks.log" 2>&1 ||
    fail "a program leaked, or too few did anything; see $out/leaks.log"
  grep -E '^(checks|tries) = |reached some unit|tests successful' "$out/leaks.log"
}
