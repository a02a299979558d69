# Tomas declines whatever starts before three, and says why. His calendar does not show it.
version: 1
now: 2026-06-09T08:30:00+02:00
timezone: Europe/Amsterdam
users:
  - email: noor@tidewater.example
    name: Noor Haddad
    events:
      - {summary: Stand-up, start: tomorrow 09:00, duration: 15m}
      - {summary: Call with the harbour office, start: tomorrow 16:00, duration: 30m}
  - email: tomas@tidewater.example
    name: Tomas Lindqvist
    events:
      - {summary: Shift handover, start: tomorrow 15:00, duration: 1h}
reactions:
  - user: tomas@tidewater.example
    where: {startsAt: {before: tomorrow 15:00}}
    after: 20m
    invitation: decline
    comment: I am out at the dry dock until three tomorrow. Take any free slot of mine after that.
  - user: tomas@tidewater.example
    after: 20m
    invitation: if_free
    comment: I have something else then.
  - user: tomas@tidewater.example
    after: 20m
    reply: |
      Hi {sender_first_name},

      I am out at the dry dock until three tomorrow. Send an invitation for any free slot after that.

      {first_name}
