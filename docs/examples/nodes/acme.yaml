version: 1
tags: [orders, plans]

node:
  key: acme.key
  kafka:
    bootstrap.servers: 127.0.0.1:9092
  peers:
    broker:
      address: broker.address
      export: all  # The labels still hold: the broker is trusted with orders alone.
  delegations: [orders.delegation]

ports:
  desk:
    label: {secrecy: [orders], integrity: [orders]}
    read: orders.jsonl
  board:
    label: {secrecy: [plans]}
    read: plans.jsonl
