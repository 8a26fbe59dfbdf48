version: 1
tags: [acme, bravo]

jars:
  kinds: target/kinds.jar

units:
  counter:
    jar: kinds
    class: com.acme.Counter
    input: {secrecy: [acme]}
    on-failure: {restart: {first: 1s, longest: 1m}}
  exposure:
    jar: kinds
    class: com.acme.Exposure
    grants: {acme: [add], bravo: [add]}
    limits: {descendants: 100, instance-idle-time: 1h}
  latest:
    jar: kinds
    class: com.acme.Latest
    input: {secrecy: [bravo]}

ports:
  acme:
    label: {secrecy: [acme]}
    read: orders.jsonl
    filter: exposure > 0
    write: stdout
  bravo:
    label: {secrecy: [bravo]}
    read: orders.jsonl
