version: 1
tags: [patients, monitors]

units:
  aggregator:
    jar: target/hospital.jar
    class: com.acme.Aggregator
    input: {secrecy: [patients], integrity: [monitors]}
    declassify: [patients]
    config: {least-patients: 5}
  researcher:
    jar: target/hospital.jar
    class: com.acme.Researcher

ports:
  bedside:
    label: {secrecy: [patients], integrity: [monitors]}
    read: readings.jsonl
  nurses:
    label: {secrecy: [patients], integrity: [monitors]}
    filter: pulse > 120
    write: target/alarms.jsonl
  research:
    label: public
    filter: seen <> ''
    write: stdout
