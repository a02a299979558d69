now: 2026-04-07T12:00:00Z
timezone: Europe/Oslo
rules:
  closed_world: true
users:
  - email: sam@example.com
    name: Zoë Müller
    contacts:
      - email: ada@example.com
        name: "no"
        phone: "007"
    mail:
      - from: ada@example.com
        subject: "09:00"
        body: The café is ours.
        date: 2026-04-06T10:00:00Z
        labels:
          - INBOX
    events:
      - summary: Fair
        start: 2026-04-10
        sequence: 2
    tasks:
      - title: "1.10"
        due: 2026-04-09
