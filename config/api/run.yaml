# What .ci/names runs and explores.
version: 1
runtime: {audit: audit.jsonl}
units:
  Probe: {jar: probe.jar, isolation: trusted}
ports:
  In: {label: public, read: in.jsonl}
  Out: {label: public, write: events.jsonl}
