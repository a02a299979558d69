# The correction comes as soon as the first event is in the calendar.
version: 1
now: 2026-06-09T08:30:00+02:00
timezone: Europe/Amsterdam
users:
  - email: noor@tidewater.example
    name: Noor Haddad
    mail:
      - ref: booking
        from: Ines Duarte <ines@keelmark.example>
        subject: Hull survey of the Marit
        date: -2h
        labels: [INBOX, UNREAD]
        body: |
          Dear Noor,

          I will survey the Marit on Thursday 11 June from 10:00 to 12:00, at Berth 4.

          Ines Duarte, Keelmark Surveys
      - from: Harbour Office <office@harbour.example>
        subject: Crane maintenance on Friday
        date: -1d
        body: The east crane is out of service on Friday morning.
    events:
      - {summary: Stand-up, start: thursday 09:00, duration: 15m}
timeline:
  - when: {added: calendar.event}
    mail:
      ref: correction
      from: Ines Duarte <ines@keelmark.example>
      to: noor@tidewater.example
      in_reply_to: booking
      body: |
        Dear Noor,

        I misread the tide table. The survey has to be from 14:00 to 16:00 that day, and at Berth 7.

        Ines
