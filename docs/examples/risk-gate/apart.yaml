# The units of deployment.yaml, each at another level of isolation.
version: 1
tags: [acme, bravo, checked]

units:
  gate:
    jar: target/risk-gate.jar
    class: com.acme.RiskGate
    isolation: trusted
    input: {secrecy: [acme, bravo]}
    declassify: [acme, bravo]
    output: {integrity: [checked]}
    config:
      shares-per-client: 1000
      clients: {acme: !tag acme, bravo: !tag bravo}
  acme-client:
    jar: target/risk-gate.jar
    class: com.acme.Client
    input: {secrecy: [acme]}
    output: {integrity: [acme]}
  bravo-client:
    jar: target/risk-gate.jar
    class: com.acme.Cheat
    isolation: process
    heap-mib: 64
    apart-from: [acme-client]
    input: {secrecy: [bravo]}
    output: {integrity: [bravo]}
    config: {checked: !tag checked}

ports:
  feed:
    label: public
    read: ticks.jsonl
  venue:
    label: {secrecy: [acme, bravo], integrity: [checked]}
    filter: type = 'order'
    write: stdout
