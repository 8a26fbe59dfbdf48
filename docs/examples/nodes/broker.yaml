version: 1
tags: [orders, plans]

node:
  key: broker.key
  kafka:
    bootstrap.servers: 127.0.0.1:9092
  peers:
    acme: {address: acme.address}
  tags: {orders: acme, plans: acme}  # Whose they are. Naming a tag takes no trust.

ports:
  book:
    label: {secrecy: [orders, plans]}
    write: stdout
