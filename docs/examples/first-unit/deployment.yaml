version: 1
tags: [acme, exchange]

units:
  bargains:
    jar: target/first-unit.jar
    # It believes only the exchange, and all that it writes is secret to acme.
    input: {secrecy: [acme], integrity: [exchange]}
    config: {limit: 14}

ports:
  feed:
    label: {integrity: [exchange]}
    read: ticks.jsonl
  desk:
    label: {secrecy: [acme]}
    filter: buy IS NOT NULL
    write: stdout
  rival:
    label: public
    filter: buy IS NOT NULL
    write: stdout
