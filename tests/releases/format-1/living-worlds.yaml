now: 2026-04-07T12:00:00Z
users:
  - email: sam@example.com
    mail: [{ref: kickoff, from: ada@example.com, subject: Kick-off, body: Tomorrow at two.}]
  - email: ada@example.com
    name: Ada Novak
    events: [{ref: review, summary: Review, start: tomorrow 10:00, attendees: [sam@example.com]}]
    files: [{ref: budget, name: Budget, rows: [[Item, Cost], [Hall, 900]]}]
timeline:
  - {at: +1h, event: {ref: review, start: tomorrow 11:00}}
  - when: {read: mail.message, ref: kickoff}
    after: 5m
    mail: {ref: correction, from: ada@example.com, to: sam@example.com, in_reply_to: kickoff, body: Make it three.}
reactions:
  - user: ada@example.com
    where: {text: {contains: budget}}
    after: 10m
    reply: Here it is, {sender_first_name}.
    share: {ref: budget}
  - {user: ada@example.com, after: 2m, invitation: if_free, comment: I am busy then.}
faults:
  - {method: gmail.users.messages.send, nth: 1, status: 429}
  - {method: "drive.*", rate: 0.1, status: 503}
