# The two no-leak properties, side by side, with a million programs between them.

# Usage: prove LOG METHOD TRIES
prove() {
  # Most of a refusal's cost is its stack trace.
  "${jdk}java" -XX:+UseSerialGC -XX:MaxJavaStackTraceDepth=16 -Djqwik.tries.default="$3" \
    -Djqwik.reporting.onlyfailures=false -cp "$(classpath defcon-core)" \
    org.junit.platform.console.ConsoleLauncher execute --disable-banner --fail-if-no-tests \
    --select-method "io.defcon.leaks.NoLeakTest#$2(io.defcon.leaks.Program)" >"$1" 2>&1
}

check() {
  local tries=500000 status=0 logs=("$out/secrets.log" "$out/forgeries.log")
  if $quick; then tries=2000; fi
  prepare defcon-core
  prove "${logs[0]}" aUnitWithoutTheTagLearnsNothingOfASecret $tries &
  prove "${logs[1]}" aUnitThatAsksForAnEndorsementIsUntouchedByAllThatLacksIt $tries || status=$?
  wait $! || status=$?
  ((status == 0)) || fail "a program leaked, or too few did anything; see ${logs[*]}"
  grep -hE '^(checks|tries) = |reached some unit|tests successful' "${logs[@]}"
}
