version: 1
tags: [acme, bravo, checked]

units:
  gate:
    jar: target/risk-gate.jar
    class: com.acme.RiskGate
    input: {secrecy: [acme, bravo]}
    declassify: [acme, bravo]  # So that an answer to one client is not also secret to the other.
    output: {integrity: [checked]}
    config:
      shares-per-client: 1000
      clients: {acme: !tag acme, bravo: !tag bravo}
    essential: true
  acme-client:
    jar: target/risk-gate.jar
    class: com.acme.Client
    input: {secrecy: [acme]}
    output: {integrity: [acme]}
  bravo-client:
    jar: target/risk-gate.jar
    class: com.acme.Cheat
    input: {secrecy: [bravo]}
    output: {integrity: [bravo]}
    config: {checked: !tag checked}  # Knowing a tag gives no privilege over it.

ports:
  feed:
    label: public
    read: ticks.jsonl
  venue:
    label: {secrecy: [acme, bravo], integrity: [checked]}
    filter: type = 'order'
    write: stdout
  # All that the gate decided about acme's orders, and nothing about bravo's.
  acme-drop-copy:
    label: {secrecy: [acme], integrity: [checked]}
    write: target/acme-drop-copy.jsonl
