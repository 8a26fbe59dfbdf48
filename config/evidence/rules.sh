# Breaks each rule in turn. The example tests must fail; the long form also asks the no-leak property.

# Usage: caught LOG [JUNIT-OPTION...]
caught() {
  local log=$1
  shift
  # These runs are too short for the optimising compiler to pay.
  timeout 300 "${jdk}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Ddefcon.firstFailure=true \
    -Djqwik.shrinking.default=OFF -Djunit.jupiter.execution.timeout.default=30s \
    -cp "$out/broken:$(classpath defcon-core)" org.junit.platform.console.ConsoleLauncher execute \
    --details=summary --disable-banner --fail-if-no-tests "$@" >"$log" 2>&1 </dev/null || true
  grep -q '^First failure: ' "$log"
}

# The tests that wait for threads or the clock are left out. They are slow, and under load can fail for no rule.
by_examples() {
  caught "$out/examples.log" --scan-classpath "$root/defcon-core/target/test-classes" \
    --exclude-engine jqwik --exclude-classname '.*(Lifecycle|Architecture|Drain|Workers?Contract|BackPressure|FairShare)Test(\$.*)?'
}

by_property() { caught "$out/property.log" --select-class io.defcon.leaks.NoLeakTest; }

# Usage: require_text FILE OLD
require_text() {
  [[ $(<"$root/defcon-core/src/main/java/io/defcon/$1") == *"${2//\\n/$'\n'}"* ]] ||
    fail "$1 no longer has '$2'; bring config/evidence/broken-rules.txt up to date"
}

# Usage: compile_broken FILE OLD NEW
compile_broken() {
  local text old=${2//\\n/$'\n'}
  text=$(<"$root/defcon-core/src/main/java/io/defcon/$1")
  rm -rf "$out/broken" && mkdir -p "$out/broken"
  printf '%s\n' "${text/"$old"/"$3"}" >"$out/broken/${1##*/}"
  "${jdk}javac" -J-XX:TieredStopAtLevel=1 -proc:none -nowarn -d "$out/broken" -cp "$(classpath defcon-core)" "$out/broken/${1##*/}"
}

check() {
  local what file old new examples property number=0 tried=0 missed=0 leaks=0 turn
  if $quick; then
    # Twenty commits in a row give every rule its turn.
    turn=${DEFCON_RULES_TURN:-$(($(git rev-list --count HEAD) % 20))}
    echo "Every twentieth rule. To repeat these: DEFCON_RULES_TURN=$turn bin/evidence rules --quick"
  fi
  prepare defcon-core
  rm -rf "$out/broken"
  ! by_examples && grep -q '[1-9][0-9]* tests successful' "$out/examples.log" ||
    fail "the tests do not pass unbroken; see $out/examples.log"
  while IFS= read -r what && IFS= read -r file && IFS= read -r old && IFS= read -r new; do
    require_text "$file" "$old"
    if $quick && ((number++ % 20 != turn)); then continue; fi
    compile_broken "$file" "$old" "$new"
    by_examples && examples=$(grep -m 1 -oP '^First failure: .*?\[class[a-z-]*:[a-z.]*\K\w+' "$out/examples.log") || examples=-
    ! $quick && by_property && property=property || property=-
    printf '%-24s %-9s %s\n' "$examples" "$property" "$what"
    ((++tried))
    [[ $property == - ]] || ((++leaks))
    [[ $examples$property != -- ]] || ((++missed))
  done < <(grep -v -e '^#' -e '^$' "$root/config/evidence/broken-rules.txt")
  echo "$((tried - missed)) of $tried were caught, $leaks by the no-leak property."
  ((tried > 0 && missed == 0)) || fail "a broken rule went unnoticed; add a test for it"
}
