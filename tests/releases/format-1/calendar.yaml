now: 2026-04-07T12:00:00Z
timezone: America/New_York
users:
  - email: sam@example.com
    calendars:
      - {id: primary, sharing: {ada@example.com: reader}}
      - {summary: Team, sharing: {example.com: writer}}
      - {id: oak@resource.calendar.google.com, summary: Oak room, autoAcceptInvitations: true}
    events:
      - ref: standup
        summary: Stand-up
        start: 2026-04-06 09:00
        duration: 15m
        recurrence: RRULE:FREQ=WEEKLY;BYDAY=MO,WE,FR
        attendees: [{email: ada@example.com, responseStatus: accepted}]
        meet: true
        exceptions:
          - {originalStartTime: 2026-04-08 09:00, start: 2026-04-08 11:00}
          - {originalStartTime: 2026-04-10 09:00, status: cancelled}
      - {summary: Offsite, calendar: Team, start: 2026-05-04, duration: 2d}
      - {summary: Dentist, start: friday 2pm, visibility: private}
  - email: ada@example.com
    calendar_list: [{id: Team, colorId: 5}]
    calendar_settings: {weekStart: 1}
