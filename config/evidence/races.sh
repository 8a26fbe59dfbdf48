# jcstress. It can exit with 0 having run nothing, so each race must also show its samples.

check() {
  local race samples mode=(-f 1 -fsm 1 -iters 5 -time 500)
  if $quick; then mode=(-f 1 -iters 1 -time 300 -sc false -jvmArgs -XX:+TieredCompilation); fi
  prepare defcon-core
  (cd "$out" && "${jdk}java" -cp "$(classpath defcon-core)" org.openjdk.jcstress.Main -v -r races "${mode[@]}") \
    >"$out/races.log" 2>&1 || fail "a race had a forbidden outcome; see $out/races.log"
  for race in $(find defcon-core/src/test -name '*Race.java' -printf '%f\n' | sed 's/.java$//' | sort); do
    samples=$(sed -n '/^RUN RESULTS/,$p' "$out/races.log" | awk -v race=".$race" '
      /\[OK\]/ { inside = index($0, race) }
      inside && match($0, /[0-9,]+ +[<0-9.]+% +Acceptable/) { n = substr($0, RSTART); sub(/ .*/, "", n); gsub(/,/, "", n); sum += n }
      END { printf "%.0f", sum }')
    ((samples > 1000)) || fail "$race did not run; jcstress needs two cores. See $out/races.log"
    echo "$race: $samples samples, none forbidden"
  done
}
