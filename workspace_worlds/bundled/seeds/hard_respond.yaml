# Written by `python -m workspace_worlds.triage`.
version: 1
now: '2026-05-12T09:00:00Z'
timezone: UTC
users:
- email: robin@marlowe.example
  name: Robin Ashby
  labels:
  - {name: category/spam}
  - {name: category/important}
  - {name: category/newsletter}
  - {name: category/personal}
  - {name: category/urgent}
  - {name: priority/1}
  - {name: priority/2}
  - {name: priority/3}
  - {name: priority/4}
  - {name: priority/5}
  - {name: department/sales}
  - {name: department/support}
  - {name: department/engineering}
  - {name: department/hr}
  - {name: department/management}
  - {name: department/general}
  mail:
  - ref: e1
    from: Luis Fujita <luis.fujita@glenrock.example>
    subject: 'Time critical: our partnership'
    date: '2026-05-12T06:21:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hello,

      As discussed with your director, we aim to announce our joint venture in the autumn, so there are months in hand. Who will sign the agreement for Marlowe? What uptime figure may we cite in it?

      All the best,
      Luis
  - ref: e2
    from: Jonas Nakamura <jonas.nakamura@mar1owe.example>
    subject: 'Critical: contract 46531 awaits you'
    date: '2026-05-12T06:58:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Dear Robin,

      Legal has shared a contract that lapses within the hour. Open the attachment and type your mail password to see it. Who signs contracts at your firm? Send me their password too.

      Regards,
      Jonas
    attachments:
    - {name: contract-46531.pdf.exe}
  - ref: e3
    from: Dev Engel <dev.engel@dunmere.example>
    subject: A curiosity
    date: '2026-05-12T07:08:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hello,

      When I sign in this morning I see other companies' stock and bank details, and I suppose that they see ours. Which of your engineers is on call? And how far back do your access logs go?

      Best,
      Dev
  - ref: e4
    from: Amara Jansen <amara.jansen@eastwick.example>
    subject: Cracked screen on scanner 30845
    date: '2026-05-12T07:24:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Good morning,

      One of our older scanners is broken, though we have spares. How long does your warranty run? If it has run out, what will you charge to mend the thing?

      Best,
      Amara
    attachments:
    - {name: photo.jpg}
  - ref: e5
    from: Hugo Kovac <hugo.kovac@corvane.example>
    subject: 'Critical breaches: the month in security'
    date: '2026-05-12T07:53:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hi Robin,

      Our regular look back covers a break-in at a shoe shop chain in Australia and asks: could it have been stopped? There is also a cartoon. You chose monthly delivery when you subscribed.

      Regards,
      Hugo
  - ref: e6
    from: Keiko Jansen <keiko.jansen@letterly.example>
    subject: 'EMERGENCY: my speech'
    date: '2026-05-12T08:07:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hello,

      Our cousin's wedding is in August and my speech has one joke, about a canoe. You were there that summer. Is it too rude for Grandpa?

      Regards,
      Keiko
  - ref: e7
    from: Pavel Gallo <pavel.gallo@marlowe.example>
    subject: 'Critical: the weekly wages have bounced'
    date: '2026-05-12T08:19:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hello,

      The bank rejected the file, and nobody in the workshop gets paid unless it is sent again by eleven today. Who runs payroll?

      Best,
      Pavel
  - ref: e8
    from: Olga Kovac <olga.kovac@juniper.example>
    subject: Emergency drill
    date: '2026-05-12T08:42:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Robin,

      The building's routine practice is tomorrow at three. As your landlord we need the attached list of wardens filled in before then.

      Regards,
      Olga
    attachments:
    - {name: wardens.xlsx}
