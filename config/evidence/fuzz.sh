# Jazzer, on each parser. An input that takes 20 s, or more than the heap, is a finding too.

JAZZER=com.code-intelligence:jazzer:0.30.0
JAZZER_API=com.code-intelligence:jazzer-api:0.30.0

# Usage: run_fuzzer MODULE CLASS LONGEST-INPUT SECONDS
run_fuzzer() {
  local name=${2##*.}
  local folder=$out/fuzz/${name%Fuzzer} seeds=$root/config/evidence/seeds/${name%Fuzzer}
  mkdir -p "$folder/corpus"
  if [[ -d $seeds ]]; then cp "$seeds"/* "$folder/corpus"; fi
  (cd "$folder" && "${jdk}java" -Xmx512m -cp "$out/jazzer/*:$(classpath "$1")" com.code_intelligence.jazzer.Jazzer \
    --target_class="$2" --instrumentation_includes='io.defcon.**' --custom_hook_includes='io.defcon.**' \
    --instrumentation_excludes='io.defcon.isolation.woven.**:io.defcon.isolation.internal.load.StackHeadroomCheck*' \
    --disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection \
    -timeout=20 -max_len="$3" -max_total_time="$4" corpus) >"$folder/log" 2>&1 </dev/null ||
    fail "$name found something; the input and the log are in $folder"
  grep -aq '^Done [1-9]' "$folder/log" || fail "$name did not run; see $folder/log"
  echo "$name: $(grep -a '^Done [1-9]' "$folder/log")"
}

# Starts a fuzzer once a core is free. Each uses one.
fuzz() {
  while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
  run_fuzzer "$@" &
  fuzzers+=($!)
}

check() {
  local fuzzers=() fuzzer status=0
  start_fuzzers
  for fuzzer in "${fuzzers[@]}"; do wait "$fuzzer" || status=1; done
  return $status
}

start_fuzzers() {
  local seconds=180 artifact
  if $quick; then seconds=7; fi
  prepare defcon-analysis,defcon-gateway,trading-demo
  for artifact in $JAZZER $JAZZER_API; do
    maven -N dependency:copy -Dartifact="$artifact" -DoutputDirectory="$out/jazzer" >"$out/build.log" ||
      fail "Jazzer could not be fetched; see $out/build.log"
  done
  fuzz defcon-core io.defcon.internal.filter.SelectorFuzzer 4096 $seconds
  fuzz defcon-isolation io.defcon.isolation.fuzz.VerdictFuzzer 4096 $seconds
  fuzz defcon-analysis io.defcon.analysis.RuleFuzzer 4096 $seconds
  fuzz trading-demo io.defcon.demo.ticks.files.TickFuzzer 4096 $seconds
  fuzz defcon-isolation io.defcon.isolation.fuzz.JarFuzzer 32 $seconds
  fuzz defcon-formats io.defcon.formats.bytes.ValueFuzzer 1024 $seconds
  fuzz defcon-process io.defcon.process.internal.parent.ChildFuzzer 256 $seconds
  fuzz defcon-node io.defcon.remote.node.RecordFuzzer 1024 $seconds
  fuzz defcon-gateway io.defcon.gateway.BodyFuzzer 1024 $seconds
}
