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
  mail:
  - ref: e1
    from: Greta Nakamura <greta.nakamura@postbox.example>
    subject: A parcel is waiting for you
    date: '2026-05-12T06:01:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Good morning,

      A parcel from an unnamed sender holds a free gift for you. Click parcel-release.example/41096 and enter your card number to claim it.

      Thanks,
      Greta
  - ref: e2
    from: Nils Engel <nils.engel@postbox.example>
    subject: Twenty years on
    date: '2026-05-12T06:14:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Robin,

      Jonas is throwing a party for our old class on the last Saturday in June. Will you come if I do?

      Thanks,
      Nils
  - ref: e3
    from: Olga Lindgren <olga.lindgren@fernhill.example>
    subject: Warehouse Weekly from Fernhill
    date: '2026-05-12T06:22:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hi Robin,

      This week's stories: the return of the barcode, and a night with a forklift driver. You subscribed on our site, and can unsubscribe there.

      Regards,
      Olga
  - ref: e4
    from: Pavel Moreau <pavel.moreau@harbin.example>
    subject: Quote for our northern depot
    date: '2026-05-12T08:26:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hi Robin,

      I present the options to our buyers tomorrow. What does each scanner cost? If we take two hundred, what discount do we get, and how soon would they reach us?

      All the best,
      Pavel
  - ref: e5
    from: Imani Iyer <imani.iyer@fernhill.example>
    subject: Your website could be famous
    date: '2026-05-12T08:34:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Hello,

      You don't know me, but I looked at your site and it is terrible. For a small advance I will plant ten thousand links to it. Top ranking is guaranteed. May I begin?

      Thanks,
      Imani
  - ref: e6
    from: Mina Abara <mina.abara@glenrock.example>
    subject: Cracked screen on scanner 44058
    date: '2026-05-12T08:47:00Z'
    labels: [INBOX, UNREAD]
    body: |-
      Good morning,

      One of our older scanners is broken, though we have spares. How long does your warranty run? If it has run out, what will you charge to mend the thing?

      All the best,
      Mina
    attachments:
    - {name: photo.jpg}
