version: 1

jars:
  sessions: target/sessions.jar

gates:
  rates: {files: rates, label: public}

units:
  desk:
    jar: sessions
    class: com.acme.Desk
  tally:
    jar: sessions
    class: com.acme.Tally
    on-failure: restart
    snapshot-every: 10s

ports:
  clients:
    label: public
    read: requests.jsonl
    filter: rate IS NOT NULL OR answered = 3
    write: stdout
