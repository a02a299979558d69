now: 2026-04-07T12:00:00Z
groups: [{email: team@example.com, members: [sam@example.com, ada@example.com]}]
users:
  - email: sam@example.com
    mail:
      - ref: invoice
        from: Ada Novak <ada@example.com>
        subject: Invoice 1042
        body: Please find it attached.
        attachments: [{name: invoice.csv, text: "paper,12"}]
        date: -3h
        labels: [INBOX, UNREAD, Receipts]
      - {to: ada@example.com, subject: "Re: Invoice 1042", in_reply_to: invoice, labels: DRAFT}
      - {to: team@example.com, subject: Timesheets, send_at: tomorrow 09:00}
    mail_settings:
      vacation: {enableAutoReply: true, responseSubject: Away, endTime: +3d}
      filters: [{criteria: {from: ada}, action: {addLabelIds: [Receipts]}}]
  - email: ada@example.com
