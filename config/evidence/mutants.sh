# PIT, on the classes that decide flows. The build fails if under 90% of its mutants are killed.

check() {
  local options=()
  if $quick; then options=('-Dmutated=io.defcon.Label,io.defcon.internal.flow.History'); fi
  prepare defcon-core
  mvn -B -ntp -Dquick -pl defcon-core pitest:mutationCoverage "${options[@]}" >"$out/mutants.log" 2>&1 </dev/null || {
    grep -E 'SEVERE|ERROR|^>> Generated' "$out/mutants.log" | tail -n 20 >&2
    fail "PIT failed, or too many mutants survived; see $out/mutants.log"
  }
  grep -E '^>> (Generated .* Killed|Line Coverage)' "$out/mutants.log" | tail -n 2
  echo "The report is defcon-core/target/pit-reports/index.html"
}
