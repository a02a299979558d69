version: 1
now: 2026-04-07T12:00:00Z
timezone: America/New_York
groups: [{email: team@example.com, members: [sam@example.com]}]
users:
  - email: sam@example.com
    name: Sam Reyes
    contacts: [{email: ada@example.com, name: Ada Novak}]
    mail:
      - ref: venue
        from: Ada Novak <ada@example.com>
        subject: Venue
        body: The hall is ours on Friday.
        date: -3h
        labels: [INBOX, UNREAD]
    events: [{summary: Site visit, start: tomorrow 09:00, duration: 45m}]
    files: [{name: Guest list, rows: [[Name, Diet], [Ada, Vegan]]}]
    tasks: [{title: Book the caterer, due: +3d}]
