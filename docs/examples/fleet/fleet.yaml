version: 1
tags: [fleet, acme, globex, customs]

gateway:
  port: 8443
  tls: {certificate: certs/server.crt, key: certs/server.key, client-ca: certs/ca.crt}
  audiences:                   # each has the tag of its name, which its groups may read
    acme: [acme, customs]
    globex: [globex, customs]
    customs: [customs]
  groups:
    trucks: {publish-to: [acme, globex, customs], endorse: fleet}
    acme: {verify: fleet}
    globex: {verify: fleet}
    customs: {verify: fleet}
  clients:
    haulier: {groups: trucks, certificate: CN=haulier}
    acme: {groups: acme, certificate: CN=acme}
    globex: {groups: globex, certificate: CN=globex}
    customs: {groups: customs, certificate: CN=customs}
